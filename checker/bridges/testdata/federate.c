/* usage: federate FOLDER MODE
 *
 * A sender that regulates and a receiver that is constrained, on an RTI that is
 * only a script. Their names need escaping. */
#include "warpcheck.h"

static wc_federate sender, receiver;

static void open_log(wc_federate *log, const char *folder, const char *file, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.jsonl", folder, file);
    wc_federate_open(log, path, name);
}

/* C++ has a way of its own to end a call. */
static void finish(wc_call call, wc_outcome outcome) {
#ifdef __cplusplus
    try {
        wc_make(call, [&] { if (outcome == WC_REFUSED) throw outcome; });
    } catch (wc_outcome) {
        return;
    }
    if (outcome == WC_REFUSED) abort();
#else
    wc_return(call, outcome);
#endif
}

static void call(wc_federate *log, wc_service service, double value) { finish(wc_begin(log, service, value), WC_ACCEPTED); }

static wc_call post(const double *time, wc_outcome outcome) {
    const char *to[] = {receiver.name, NULL};
    wc_call send = wc_begin_send(&sender, time, to);
    finish(send, outcome);
    return send;
}

int main(int argc, char **argv) {
    const double early = 0.25, lookahead = 1, first = 1.1, second = 2.5, far = 50;
    wc_call plain, a, b, c, request;
    int faulty;
    if (argc != 3) return 2;
    faulty = !strcmp(argv[2], "faulty");
    open_log(&sender, argv[1], "sender", "a \"sender\"\\\t\x1b");
    open_log(&receiver, argv[1], "receiver", "r\xc3\xa9" "cepteur\n");

    call(&sender, WC_JOIN, 0);
    call(&receiver, WC_JOIN, 0);
    wc_answer(&receiver, WC_QUERY_GALT, wc_now(), NULL);
    call(&sender, WC_ENABLE_REGULATION, lookahead);
    wc_callback(&sender, WC_REGULATION_ENABLED, 0);
    wc_answer(&sender, WC_QUERY_LOOKAHEAD, wc_now(), &lookahead);
    call(&receiver, WC_ENABLE_CONSTRAINED, 0);
    wc_callback(&receiver, WC_CONSTRAINED_ENABLED, 0);
    wc_return(wc_begin(&receiver, WC_ENABLE_ASYNCHRONOUS, 0), WC_UNSUPPORTED);

    post(&early, WC_REFUSED);
    plain = post(NULL, WC_ACCEPTED);
    a = post(&first, WC_ACCEPTED);
    b = post(&second, WC_ACCEPTED);
    c = post(&far, WC_ACCEPTED);

    request = wc_begin(&receiver, WC_TAR, 3);
    if (!strcmp(argv[2], "hung")) _Exit(0); /* as if killed inside the call */
    call(&sender, WC_NMRA, 4);
    wc_callback(&sender, WC_GRANT, 4);
    /* These come before the call returns, as they may from another thread. */
    wc_received(&receiver, plain.id, NULL, 0);
    wc_received(&receiver, faulty ? b.id : a.id, faulty ? &second : &first, 1);
    wc_received(&receiver, faulty ? a.id : b.id, faulty ? &first : &second, 1);
    wc_callback(&receiver, WC_GRANT, 3);
    finish(request, WC_ACCEPTED);

    call(&receiver, WC_FQR, 4);
    wc_received(&receiver, c.id, &far, 1);
    wc_callback(&receiver, WC_GRANT, 4);
    finish(wc_begin_retract(&sender, c.id), WC_ACCEPTED);
    call(&receiver, WC_TARA, 4);
    wc_retraction_requested(&receiver, c.id);
    wc_callback(&receiver, WC_GRANT, 4);

    call(&sender, WC_MODIFY_LOOKAHEAD, 2);
    call(&receiver, WC_DISABLE_CONSTRAINED, 0);
    call(&sender, WC_DISABLE_REGULATION, 0);
    call(&sender, WC_RESIGN, 0);
    call(&receiver, WC_RESIGN, 0);
    wc_federate_close(&sender);
    wc_federate_close(&receiver);
    return 0;
}
