/* warpcheck.h writes the logs that `warpcheck check` reads: a Time Warp log for
 * each rank, or a timed log for each federate. It is C99 and C++11, and there is
 * nothing to link. See docs/bridges.md.
 *
 * A log with holes would be misjudged, so whatever cannot be written ends the
 * program, with a message. Names that begin with wc_impl are private. */
#ifndef WARPCHECK_H
#define WARPCHECK_H

#if defined(__linux__) && defined(__STRICT_ANSI__) && !defined(_POSIX_C_SOURCE) && !defined(_GNU_SOURCE)
#define _POSIX_C_SOURCE 200809L /* -std=c99 hides the monotonic clock */
#endif

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

/* ---- Lines ---- */

typedef struct {
    size_t size;
    char text[8192];
} wc_impl_line;

static inline void wc_impl_fail(const char *what, const char *why) {
    fprintf(stderr, "warpcheck.h: %s: %s\n", what, why);
    fflush(stdout);
    _Exit(EXIT_FAILURE); /* exit would run destructors under the other threads */
}

static inline void wc_impl_wrote(int ok) {
    if (!ok) wc_impl_fail("cannot write the log", strerror(errno));
}

static inline FILE *wc_impl_create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) wc_impl_fail(path, strerror(errno));
    return file;
}

static inline void wc_impl_bytes(wc_impl_line *l, const char *bytes, size_t n) {
    if (n > sizeof l->text - l->size) wc_impl_fail("cannot write the log", "a line is longer than 8192 bytes");
    memcpy(l->text + l->size, bytes, n);
    l->size += n;
}

static inline void wc_impl_text(wc_impl_line *l, const char *text) { wc_impl_bytes(l, text, strlen(text)); }

static inline void wc_impl_start(wc_impl_line *l, const char *op) {
    l->size = 0;
    wc_impl_text(l, "{\"op\":\"");
    wc_impl_text(l, op);
    wc_impl_text(l, "\"");
}

static inline void wc_impl_finish(wc_impl_line *l, FILE *file) {
    wc_impl_text(l, "}\n");
    wc_impl_wrote(fwrite(l->text, 1, l->size, file) == l->size);
}

/* Each of these three appends the text before, then a value. */

static inline void wc_impl_number(wc_impl_line *l, const char *before, uint64_t n, unsigned base) {
    char digits[20];
    size_t at = sizeof digits;
    do digits[--at] = "0123456789abcdef"[n % base];
    while (n /= base);
    wc_impl_text(l, before);
    wc_impl_bytes(l, digits + at, sizeof digits - at);
}

static inline void wc_impl_string(wc_impl_line *l, const char *before, const char *s) {
    wc_impl_text(l, before);
    wc_impl_text(l, "\"");
    for (; *s; s++) {
        unsigned char c = (unsigned char)*s;
        if (c < 0x20 || c == '"' || c == '\\') wc_impl_number(l, c < 0x10 ? "\\u000" : "\\u00", c, 16);
        else wc_impl_bytes(l, s, 1);
    }
    wc_impl_text(l, "\"");
}

/* A time reads back exactly. printf would cost more than all the rest of a line,
 * so the usual times go by Steele and White's method, in fixed point. */
static inline void wc_impl_time(wc_impl_line *l, const char *before, double t) {
    const uint64_t one = (uint64_t)1 << 60;
    uint64_t whole, rest, slack = 1 << 7; /* half the gap between doubles, at 1 */
    char text[40], *c = text;
    if (!(t >= 1 && t < 9007199254740992.0)) {
        const char *s = text;
        snprintf(text, sizeof text, "%.17g", t);
        wc_impl_text(l, before);
        if (strchr(text, 'n')) { /* inf, or a NaN, which the checker refuses */
            wc_impl_string(l, "", text);
            return;
        }
        for (; *s; s++) /* the locale's decimal point may be any bytes */
            if (strchr("0123456789+-e", *s)) wc_impl_bytes(l, s, 1);
            else if (l->text[l->size - 1] != '.') wc_impl_text(l, ".");
        return;
    }
    whole = (uint64_t)t;
    rest = (uint64_t)((t - (double)whole) * (double)one);
    wc_impl_number(l, before, whole, 10);
    if (!rest) return;
    while (whole >>= 1) slack <<= 1;
    *c++ = '.';
    do {
        rest *= 10;
        slack *= 10;
        *c++ = (char)('0' + rest / one);
        rest %= one;
    } while (rest >= slack && rest + slack <= one);
    if (rest >= one / 2) c[-1]++;
    wc_impl_bytes(l, text, (size_t)(c - text));
}

/* ---- Time Warp ---- */

/* The log of one rank or thread, which alone may use it. Keep it outside any
 * state that rolls back. */
typedef struct {
    FILE *file;
    uint64_t last_id;
} wc_rank;

/* An id names one send in the whole run. Carry it in the message. */
typedef uint64_t wc_id;

/* In place of a key or a state that is not logged. */
#define WC_NONE UINT64_MAX

#define WC_IMPL_SEND_BITS 40 /* an id is a rank and a count of its sends */

/* Creates folder/rankN.jsonl. The folder must exist. */
static inline void wc_rank_open(wc_rank *log, const char *folder, uint64_t rank) {
    wc_impl_line path;
    if (rank >> (64 - WC_IMPL_SEND_BITS)) wc_impl_fail(folder, "ranks are numbered from 0 to 16777215");
    path.size = 0;
    wc_impl_text(&path, folder);
    wc_impl_number(&path, "/rank", rank, 10);
    wc_impl_bytes(&path, ".jsonl", sizeof ".jsonl");
    log->file = wc_impl_create(path.text);
    log->last_id = rank << WC_IMPL_SEND_BITS;
}

/* Folds bytes into a digest, which starts as 0. Equal states must give equal
 * bytes, in every process: fold field by field, with no pointers or padding. */
static inline uint64_t wc_digest(uint64_t digest, const void *bytes, size_t size) {
    const unsigned char *p = (const unsigned char *)bytes;
    while (size) {
        uint64_t word = 0;
        size_t n = size < sizeof word ? size : sizeof word;
        memcpy(&word, p, n);
        digest = ((digest ^ word) + n) * UINT64_C(0x9e3779b97f4a7c15);
        digest = (digest ^ digest >> 32) * UINT64_C(0xd6e8feb86659fd93);
        digest ^= digest >> 32;
        p += n;
        size -= n;
    }
    return digest;
}

/* Folds in a variable, or an array of numbers. */
#define WC_DIGEST(digest, field) wc_digest(digest, &(field), sizeof(field))

static inline void wc_impl_message(wc_impl_line *l, const char *op, uint64_t lp, wc_id id) {
    wc_impl_start(l, op);
    wc_impl_number(l, ",\"lp\":", lp, 10);
    wc_impl_number(l, ",\"id\":\"", id >> WC_IMPL_SEND_BITS, 10);
    wc_impl_number(l, "-", id & (((uint64_t)1 << WC_IMPL_SEND_BITS) - 1), 10);
    wc_impl_text(l, "\"");
}

static inline void wc_impl_event(wc_rank *log, const char *op, uint64_t lp, wc_id id, const double *time, uint64_t state) {
    wc_impl_line l;
    wc_impl_message(&l, op, lp, id);
    if (time) wc_impl_time(&l, ",\"time\":", *time);
    if (state != WC_NONE) {
        wc_impl_number(&l, ",\"state\":\"", state, 16);
        wc_impl_text(&l, "\"");
    }
    wc_impl_finish(&l, log->file);
}

/* Process lp sends a message with this stamp, and gets its id. The key counts
 * lp's sends, and does roll back: it names the message in the sequential run. */
static inline wc_id wc_send(wc_rank *log, uint64_t lp, uint64_t to, double time, uint64_t key) {
    wc_impl_line l;
    wc_impl_message(&l, "send", lp, ++log->last_id);
    wc_impl_number(&l, ",\"to\":", to, 10);
    wc_impl_time(&l, ",\"time\":", time);
    if (key != WC_NONE) {
        wc_impl_number(&l, ",\"key\":\"", lp, 10);
        wc_impl_number(&l, ".", key, 10);
        wc_impl_text(&l, "\"");
    }
    wc_impl_finish(&l, log->file);
    return log->last_id;
}

/* Call it first in an event, before its sends, with the digest of the state before it. */
static inline void wc_execute(wc_rank *log, uint64_t lp, wc_id id, double time, uint64_t state) {
    wc_impl_event(log, "execute", lp, id, &time, state);
}

static inline void wc_undo(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "undo", lp, id, NULL, WC_NONE); }
static inline void wc_commit(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "commit", lp, id, NULL, WC_NONE); }

/* What only a kernel sees. lp is the sender in wc_cancel and wc_keep, and the receiver in the others. */
static inline void wc_receive(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "receive", lp, id, NULL, WC_NONE); }
static inline void wc_cancel(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "cancel", lp, id, NULL, WC_NONE); }
static inline void wc_annihilate(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "annihilate", lp, id, NULL, WC_NONE); }
static inline void wc_keep(wc_rank *log, uint64_t lp, wc_id id) { wc_impl_event(log, "keep", lp, id, NULL, WC_NONE); }
static inline void wc_coast(wc_rank *log, uint64_t lp, wc_id id, uint64_t state) { wc_impl_event(log, "coast", lp, id, NULL, state); }

/* Flushed, so that a run that crashes or hangs is judged up to its last GVT. */
static inline void wc_impl_milestone(wc_rank *log, const char *op, double time) {
    wc_impl_line l;
    wc_impl_start(&l, op);
    wc_impl_time(&l, ",\"time\":", time);
    wc_impl_finish(&l, log->file);
    wc_impl_wrote(fflush(log->file) == 0);
}

static inline void wc_gvt(wc_rank *log, double gvt) { wc_impl_milestone(log, "gvt", gvt); }

/* The rank has finished a run with this end time. Closes the log. */
static inline void wc_end(wc_rank *log, double end_time) {
    wc_impl_milestone(log, "end", end_time);
    wc_impl_wrote(fclose(log->file) == 0);
    log->file = NULL;
}

/* ---- Federates ---- */

#if !defined(_WIN32) && !defined(CLOCK_MONOTONIC)
/* Strict C99 hid the clock before this header came. Only a federate needs it, and is told so. */
#define wc_federate include_warpcheck_h_first_or_define_POSIX_C_SOURCE_as_200809L
#else

/* The log of one federate. Any thread may use it. Every line is flushed. */
typedef struct {
    FILE *file;
    uint64_t sends;
    char name[256];
} wc_federate;

typedef enum {
    /* calls, for wc_begin; from WC_ENABLE_REGULATION on they take a lookahead or a time */
    WC_JOIN, WC_RESIGN, WC_DISABLE_REGULATION, WC_ENABLE_CONSTRAINED, WC_DISABLE_CONSTRAINED,
    WC_ENABLE_ASYNCHRONOUS, WC_DISABLE_ASYNCHRONOUS,
    WC_ENABLE_REGULATION, WC_MODIFY_LOOKAHEAD, WC_TAR, WC_TARA, WC_NMR, WC_NMRA, WC_FQR
} wc_service;
typedef enum { WC_QUERY_GALT, WC_QUERY_LITS, WC_QUERY_TIME, WC_QUERY_LOOKAHEAD } wc_query;
typedef enum { WC_REGULATION_ENABLED, WC_CONSTRAINED_ENABLED, WC_GRANT } wc_notice;
typedef enum { WC_ACCEPTED, WC_REFUSED, WC_UNSUPPORTED } wc_outcome;

/* A call that has begun. */
typedef struct {
    wc_federate *log;
    fpos_t outcome; /* where its line has room for how it ended */
    char id[280];   /* of a send: carry it to the receivers, in the user-supplied tag for instance */
} wc_call;

/* Nanoseconds on the machine's monotonic clock, which its processes share. */
static inline uint64_t wc_now(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(ticks.QuadPart / rate.QuadPart * 1000000000 + ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

#ifdef _WIN32
#define WC_IMPL_LOCK _lock_file
#define WC_IMPL_UNLOCK _unlock_file
#else
#define WC_IMPL_LOCK flockfile
#define WC_IMPL_UNLOCK funlockfile
#endif

/* Creates the log, a regular file, of the federate with this name, in UTF-8. */
static inline void wc_federate_open(wc_federate *log, const char *path, const char *name) {
    if (strlen(name) >= sizeof log->name) wc_impl_fail(path, "the federate's name is longer than 255 bytes");
    memcpy(log->name, name, strlen(name) + 1);
    log->sends = 0;
    log->file = wc_impl_create(path);
}

static inline void wc_federate_close(wc_federate *log) {
    wc_impl_wrote(fclose(log->file) == 0);
    log->file = NULL;
}

/* Starts a record, and locks the log until wc_impl_record, so that lines are in the clock's order. */
static inline void wc_impl_federate(wc_impl_line *l, wc_federate *log, const char *op, const char *id, const double *time) {
    WC_IMPL_LOCK(log->file);
    wc_impl_start(l, op);
    wc_impl_string(l, ",\"fed\":", log->name);
    if (id) wc_impl_string(l, ",\"id\":", id);
    if (time) wc_impl_time(l, ",\"time\":", *time);
}

/* Appends the end of a call, always in the same width. */
static inline void wc_impl_outcome(wc_impl_line *l, uint64_t ended, wc_outcome outcome) {
    static const char *const errors[] = {"", ",\"error\":\"refused\"", ",\"error\":\"unsupported\""};
    size_t end = l->size + 50;
    wc_impl_number(l, ",\"ended\":", ended, 10);
    wc_impl_text(l, errors[outcome]);
    while (l->size < end) wc_impl_text(l, " ");
}

/* Writes a record. A call is written before it is made, as one that never
 * returns, and wc_return mends that in place. So it precedes its callbacks,
 * whichever thread they come on, and it is there if the RTI hangs inside it. */
static inline void wc_impl_record(wc_impl_line *l, wc_federate *log, const uint64_t *began, wc_call *call) {
    uint64_t now = wc_now();
    wc_impl_number(l, ",\"began\":", began ? *began : now, 10);
    if (call) {
        call->log = log;
        wc_impl_wrote(fwrite(l->text, 1, l->size, log->file) == l->size && fgetpos(log->file, &call->outcome) == 0);
        l->size = 0;
        wc_impl_outcome(l, (uint64_t)1 << 62, WC_ACCEPTED);
    } else {
        wc_impl_number(l, ",\"ended\":", now, 10);
    }
    wc_impl_finish(l, log->file);
    wc_impl_wrote(fflush(log->file) == 0);
    WC_IMPL_UNLOCK(log->file);
}

/* Call it just before a service, with its time or lookahead, or 0 if it has none. */
static inline wc_call wc_begin(wc_federate *log, wc_service service, double value) {
    static const char *const ops[] = {
        "join", "resign", "disableTimeRegulation", "enableTimeConstrained", "disableTimeConstrained",
        "enableAsynchronousDelivery", "disableAsynchronousDelivery", "enableTimeRegulation", "modifyLookahead",
        "timeAdvanceRequest", "timeAdvanceRequestAvailable", "nextMessageRequest", "nextMessageRequestAvailable",
        "flushQueueRequest"};
    wc_impl_line l;
    wc_call call;
    call.id[0] = 0;
    wc_impl_federate(&l, log, ops[service], NULL, NULL);
    if (service >= WC_ENABLE_REGULATION) wc_impl_time(&l, service >= WC_TAR ? ",\"time\":" : ",\"lookahead\":", value);
    wc_impl_record(&l, log, NULL, &call);
    return call;
}

/* Call it just before sending an interaction or an update. time is NULL if there
 * is no stamp. to is NULL, or the subscribers' names and then NULL. */
static inline wc_call wc_begin_send(wc_federate *log, const double *time, const char *const *to) {
    wc_impl_line l;
    wc_call call;
    size_t i;
    WC_IMPL_LOCK(log->file);
    snprintf(call.id, sizeof call.id, "%s-%llu", log->name, (unsigned long long)++log->sends);
    WC_IMPL_UNLOCK(log->file);
    wc_impl_federate(&l, log, "send", call.id, time);
    if (to) {
        wc_impl_text(&l, ",\"to\":[");
        for (i = 0; to[i]; i++) wc_impl_string(&l, i ? "," : "", to[i]);
        wc_impl_text(&l, "]");
    }
    wc_impl_record(&l, log, NULL, &call);
    return call;
}

static inline wc_call wc_begin_retract(wc_federate *log, const char *id) {
    wc_impl_line l;
    wc_call call;
    call.id[0] = 0;
    wc_impl_federate(&l, log, "retract", id, NULL);
    wc_impl_record(&l, log, NULL, &call);
    return call;
}

/* Call it when the service returns or throws. */
static inline void wc_return(wc_call call, wc_outcome outcome) {
    FILE *file = call.log->file;
    wc_impl_line l;
    l.size = 0;
    wc_impl_outcome(&l, wc_now(), outcome);
    WC_IMPL_LOCK(file);
    wc_impl_wrote(fsetpos(file, &call.outcome) == 0 && fwrite(l.text, 1, l.size, file) == l.size &&
                  fflush(file) == 0 && fseek(file, 0, SEEK_END) == 0);
    WC_IMPL_UNLOCK(file);
}

/* A query was answered. began is wc_now() from before it; answer is NULL for "undefined". */
static inline void wc_answer(wc_federate *log, wc_query query, uint64_t began, const double *answer) {
    static const char *const ops[] = {"queryGALT", "queryLITS", "queryLogicalTime", "queryLookahead"};
    wc_impl_line l;
    wc_impl_federate(&l, log, ops[query], NULL, NULL);
    wc_impl_text(&l, query == WC_QUERY_LOOKAHEAD ? ",\"lookahead\":" : ",\"time\":");
    if (answer) wc_impl_time(&l, "", *answer);
    else wc_impl_text(&l, "null");
    wc_impl_record(&l, log, &began, NULL);
}

/* Call each of these three first in its callback. */

static inline void wc_callback(wc_federate *log, wc_notice notice, double time) {
    static const char *const ops[] = {"timeRegulationEnabled", "timeConstrainedEnabled", "timeAdvanceGrant"};
    wc_impl_line l;
    wc_impl_federate(&l, log, ops[notice], NULL, &time);
    wc_impl_record(&l, log, NULL, NULL);
}

/* time is NULL if there is no stamp. Give the order in which it was received, not sent. */
static inline void wc_received(wc_federate *log, const char *id, const double *time, int in_timestamp_order) {
    wc_impl_line l;
    wc_impl_federate(&l, log, "receive", id, time);
    wc_impl_string(&l, ",\"order\":", in_timestamp_order ? "timestamp" : "receive");
    wc_impl_record(&l, log, NULL, NULL);
}

static inline void wc_retraction_requested(wc_federate *log, const char *id) {
    wc_impl_line l;
    wc_impl_federate(&l, log, "requestRetraction", id, NULL);
    wc_impl_record(&l, log, NULL, NULL);
}

#ifdef __cplusplus
/* Makes a call that has begun, and logs its return. An exception is a refusal, and goes on its way. */
extern "C++" template <class Service> void wc_make(const wc_call &call, Service service) {
    try {
        service();
    } catch (...) {
        wc_return(call, WC_REFUSED);
        throw;
    }
    wc_return(call, WC_ACCEPTED);
}
#endif

#endif /* the clock */
#endif
