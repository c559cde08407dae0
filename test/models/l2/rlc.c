/* RLC against TS 38.322, 5.2 and 5.3. */
#include "test/models/l2/bench.h"

#include <stdlib.h>

TEST_EACH(a_packet_goes_up_with_its_last_segment, 2)
{
    struct bench *b = new_bench(_i);

    submit(b, 3, PACKET_BYTES);
    ck_assert_int_eq(carry(b->rlc, 99), 99);
    ck_assert_str_eq(b->log, "");
    ck_assert_int_eq(carry(b->rlc, 151), 151);
    ck_assert_str_eq(b->log, "0 1 ");
    ck_assert_int_eq(carry(b->rlc, AMPLE), 50);
    ck_assert_str_eq(b->log, "0 1 2 ");
    ck_assert_int_eq(carry(b->rlc, AMPLE), 0);
}

TEST_EACH(um_waits_for_a_segment_until_t_reassembly, 2)
{
    struct bench *b = new_bench(false);

    submit(b, 2, PACKET_BYTES);

    struct ho_pdu late = pull(b->rlc, 50);

    carry(b->rlc, AMPLE);
    run_until(b, _i ? 35.1 : 34.9);
    arrive(late);
    run_until(b, 100);
    ck_assert_str_eq(b->log, _i ? "0:radio 1 " : "0 1 ");
    ck_assert_int_eq(carry(b->rlc, AMPLE) + carry(b->rlc->reverse, AMPLE), 0);
}

TEST(am_polls_by_packets_by_bytes_and_when_it_has_no_more)
{
    struct bench *b = new_bench(true);

    submit(b, 10, PACKET_BYTES);
    for (int i = 1; i <= 10; i++)
        ck_assert_int_eq(pull(b->rlc, SDU_BYTES).poll, i % 4 == 0 || i == 10);
    submit(b, 1, 20000);
    for (int i = 1; i <= 12; i++)
        ck_assert_int_eq(pull(b->rlc, 1000).poll, i % 5 == 0);
}

TEST(a_status_confirms_and_the_next_waits_for_t_status_prohibit)
{
    struct bench *b = new_bench(true);

    for (int i = 0; i < 2; i++) {
        submit(b, 1, PACKET_BYTES);
        carry(b->rlc, AMPLE);
        ck_assert_int_eq(ho_pdcp_outstanding(b->pdcp), 1);
        ck_assert_int_eq(carry(b->rlc->reverse, AMPLE) > 0, i == 0);
        run_until(b, 9.9);
    }
    run_until(b, 10);
    ck_assert_int_gt(carry(b->rlc->reverse, AMPLE), 0);
    ck_assert_int_eq(ho_pdcp_outstanding(b->pdcp), 0);
    run_until(b, 1000);
    ck_assert_int_eq(carry(b->rlc, AMPLE), 0);
}

TEST(a_gap_is_reported_after_t_reassembly_and_only_it_is_resent)
{
    struct bench *b = new_bench(true);

    lose_second_of_three(b);
    run_until(b, 34.9);
    ck_assert_int_eq(carry(b->rlc->reverse, AMPLE), 0);
    run_until(b, 35);
    ck_assert_int_gt(carry(b->rlc->reverse, AMPLE), 0);
    ck_assert_int_eq(carry(b->rlc, 60), 60);
    ck_assert_str_eq(b->log, "0 ");
    ck_assert_int_eq(carry(b->rlc, AMPLE), SDU_BYTES - 60);
    ck_assert_str_eq(b->log, "0 1 2 ");
}

TEST(the_link_fails_when_the_eighth_retransmission_has)
{
    struct bench *b = new_bench(true);

    submit(b, 1, PACKET_BYTES);
    for (int sent = 1; sent <= 1 + 8; sent++) {
        ck_assert_int_eq(pull(b->rlc, AMPLE).bytes, SDU_BYTES);
        run_until(b, 45 * sent - 0.1);
        ck_assert_int_eq(pull(b->rlc, AMPLE).bytes, 0);
        ck_assert(!b->rlc->channel.failed);
        run_until(b, 45 * sent);
    }
    ck_assert(b->rlc->channel.failed);
}

/* A third of the PDUs are lost each way, and the others overtake each other. */
TEST_EACH(am_delivers_all_once_and_in_order_over_a_bad_link, 20)
{
    enum { PACKETS = 100, PLACES = 8 };
    struct bench *b = new_bench(true);
    struct ho_pdu flying[PLACES] = { 0 };
    const char *expected = "";
    unsigned seed = (unsigned)_i;

    for (int ms = 0; ms < 20000; ms++) {
        struct ho_pdu *place = &flying[rand_r(&seed) % PLACES];

        run_until(b, ms);
        if (b->sent < PACKETS && rand_r(&seed) % 20 == 0) {
            expected = format("%s%d ", expected, (int)b->sent);
            submit(b, 1, 1 + rand_r(&seed) % 3000);
        }
        if (rand_r(&seed) % 3)
            arrive(*place);
        *place = pull(ms % 2 ? b->rlc : b->rlc->reverse, 1 + rand_r(&seed) % 1000);
    }
    ck_assert_str_eq(b->log, expected);
    ck_assert_int_eq(ho_pdcp_outstanding(b->pdcp), 0);
}
