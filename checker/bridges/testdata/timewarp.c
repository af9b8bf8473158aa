/* usage: timewarp FOLDER MODE
 *
 * Processes 0 and 1 add up the values that they receive, and 1 tells 0 of each.
 * On two ranks, 1 runs ahead to 5, and then meets a straggler at 3. */
#include "warpcheck.h"

#include <locale.h>

typedef struct { uint64_t sent; int sum; } state;
typedef struct { wc_id id; double time; int value; } message;

static wc_rank ranks[2];
static wc_rank *logs[2] = {&ranks[0], &ranks[1]};
static state states[2];

static uint64_t digest(int lp) { return WC_DIGEST(WC_DIGEST(0, states[lp].sent), states[lp].sum); }

static message post(int lp, int to, double time, int value) {
    message m;
    m.id = wc_send(logs[lp], (uint64_t)lp, (uint64_t)to, time, states[lp].sent++);
    m.time = time;
    m.value = value;
    return m;
}

static void execute(int lp, message m) {
    wc_execute(logs[lp], (uint64_t)lp, m.id, m.time, digest(lp));
    states[lp].sum += m.value;
}

static message answer(message m) {
    execute(1, m);
    return post(1, 0, m.time + 2.1, states[1].sum);
}

static void sequential(const char *folder) {
    message first, late, straggler, a, b;
    wc_rank_open(logs[0], folder, 0);
    logs[1] = logs[0];
    first = post(0, 0, 0.1, 1);
    late = post(1, 1, 5, 2);
    execute(0, first);
    straggler = post(0, 1, 3, 4);
    a = answer(straggler);
    b = answer(late);
    execute(0, a);
    execute(0, b);
    wc_end(logs[0], 10);
}

static void parallel(const char *folder, int restore) {
    message first, late, straggler, hasty, a, b;
    int lp;
    for (lp = 0; lp < 2; lp++) wc_rank_open(logs[lp], folder, (uint64_t)lp);
    first = post(0, 0, 0.1, 1);
    wc_receive(logs[0], 0, first.id);
    late = post(1, 1, 5, 2);
    wc_receive(logs[1], 1, late.id);
    hasty = answer(late);
    wc_receive(logs[0], 0, hasty.id);
    execute(0, first);
    straggler = post(0, 1, 3, 4);
    wc_receive(logs[1], 1, straggler.id);
    for (lp = 0; lp < 2; lp++) wc_gvt(logs[lp], 3);
    wc_commit(logs[0], 0, first.id);

    wc_undo(logs[1], 1, late.id);
    states[1].sent--;
    if (restore) states[1].sum -= late.value;
    wc_cancel(logs[1], 1, hasty.id);
    wc_annihilate(logs[0], 0, hasty.id);

    a = answer(straggler);
    b = answer(late);
    wc_receive(logs[0], 0, a.id);
    wc_receive(logs[0], 0, b.id);
    execute(0, a);
    execute(0, b);
    for (lp = 0; lp < 2; lp++) wc_gvt(logs[lp], HUGE_VAL);
    wc_commit(logs[1], 1, straggler.id);
    wc_commit(logs[1], 1, late.id);
    wc_commit(logs[0], 0, a.id);
    wc_commit(logs[0], 0, b.id);
    for (lp = 0; lp < 2; lp++) wc_end(logs[lp], 10);
}

/* A kernel that saves state now and then, and cancels lazily. */
static void lazy(const char *folder) {
    wc_rank *log = logs[0];
    wc_id one, three, four, reply, straggler;
    wc_rank_open(log, folder, 0);
    one = wc_send(log, 0, 0, 1, WC_NONE);
    four = wc_send(log, 0, 0, 4, WC_NONE);
    three = wc_send(log, 1, 1, 3, WC_NONE);
    wc_execute(log, 0, one, 1, 10);
    wc_execute(log, 0, four, 4, 11);
    reply = wc_send(log, 0, 1, 6, WC_NONE);
    wc_execute(log, 1, three, 3, WC_NONE);
    straggler = wc_send(log, 1, 0, 3.5, WC_NONE);
    wc_undo(log, 0, four);
    wc_coast(log, 0, one, 10);
    wc_execute(log, 0, straggler, 3.5, 11);
    wc_execute(log, 0, four, 4, 12);
    wc_keep(log, 0, reply);
    wc_execute(log, 1, reply, 6, WC_NONE);
    wc_gvt(log, 10);
    wc_end(log, 10);
}

/* Logs each double on stdin as a send's stamp, in the user's locale. */
static void times(const char *folder) {
    double t;
    setlocale(LC_ALL, "");
    wc_rank_open(logs[0], folder, 0);
    while (fread(&t, sizeof t, 1, stdin)) wc_send(logs[0], 0, 0, t, WC_NONE);
    wc_end(logs[0], 0);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    if (!strcmp(argv[2], "sequential")) sequential(argv[1]);
    else if (!strcmp(argv[2], "lazy")) lazy(argv[1]);
    else if (!strcmp(argv[2], "times")) times(argv[1]);
    else parallel(argv[1], strcmp(argv[2], "faulty"));
    return 0;
}
