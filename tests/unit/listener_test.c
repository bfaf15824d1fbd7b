#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/clock.h"
#include "source/listener.h"
#include "support/unit.h"

enum { CALLERS = 20000 };

static struct listener listener;
static atomic_int sent;
static atomic_bool all_have_called;

static void *call_and_hang_up(void *unused) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    memcpy(name.sun_path + 1, listener.address, GCS_CHANNEL_NAME_LENGTH);
    struct gcs_hello hello = {0};
    memcpy(hello.secret, listener.address + GCS_CHANNEL_NAME_LENGTH, sizeof hello.secret);
    for (int i = 0; i < CALLERS; i++) {
        int connection = socket(AF_UNIX, SOCK_SEQPACKET, 0);
        bool connected =
            connect(connection, (struct sockaddr *)&name,
                    offsetof(struct sockaddr_un, sun_path) + 1 + GCS_CHANNEL_NAME_LENGTH) == 0;
        // The listener is to find the connection empty, a moment before it is not.
        for (int64_t until = gcs_now() + i % 10000; gcs_now() < until;) {
        }
        sent += connected && send(connection, &hello, sizeof hello, MSG_NOSIGNAL) > 0;
        close(connection);
    }
    all_have_called = true;
    return unused;
}

TEST(a_hello_is_heard_though_its_sender_hangs_up_at_once) {
    assert_true(listener_open(&listener, &(struct problem){""}));
    pthread_t caller;
    assert_int_equal(pthread_create(&caller, NULL, call_and_hang_up, NULL), 0);
    int heard = 0;
    struct arrival arrival;
    for (bool is_last_round = false; !is_last_round;)
        for (is_last_round = all_have_called; listener_next(&listener, &arrival);)
            heard++;
    pthread_join(caller, NULL);
    listener_close(&listener);
    assert_int_equal(sent, CALLERS);
    assert_int_equal(heard, CALLERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hello_is_heard_though_its_sender_hangs_up_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
