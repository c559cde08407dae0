/* A 64-way radix heap. An entry is filed under the highest base-64 digit in which its key
 * differs from the base, a key already taken, so level 0 holds one key a bucket, in order of
 * arrival. Stopping a timer only voids its ticket; the entry is dropped when its turn comes. */
#include "core/event/queue.h"

#include "core/event/lockstep.h"

#include <assert.h>

enum {
    PHASE_BITS = 3,
    DIGIT_BITS = 6,
    CHUNK_ENTRIES = 42,
    FEW = 8,
    AHEAD = 3,
    CHUNKS_IN_CACHE = 12
};

struct entry {
    uint64_t key, ticket;
    struct ho_timer *timer;
};

struct ho_chunk {
    struct ho_chunk *next;
    int begin, end;
    struct entry entries[CHUNK_ENTRIES];
};

static struct ho_chunk *take_chunk(struct ho_queue *queue)
{
    struct ho_chunk *chunk = queue->spare ? queue->spare : ho_alloc(queue->scope, sizeof *chunk);

    queue->spare = chunk->next;
    chunk->next = NULL;
    chunk->begin = chunk->end = 0;
    return chunk;
}

static void drop_first_chunk(struct ho_queue *queue, struct ho_bucket *bucket)
{
    struct ho_chunk *chunk = bucket->first;

    bucket->first = chunk->next;
    chunk->next = queue->spare;
    queue->spare = chunk;
}

static inline void file(struct ho_queue *queue, struct entry entry)
{
    unsigned level = (63U - (unsigned)__builtin_clzll((entry.key ^ queue->key) | 1)) / DIGIT_BITS;
    unsigned way = (entry.key >> level * DIGIT_BITS) % HO_QUEUE_WAYS;
    struct ho_bucket *bucket = &queue->buckets[level][way];

    if (!bucket->first)
        bucket->first = bucket->last = take_chunk(queue);
    else if (bucket->last->end == CHUNK_ENTRIES)
        bucket->last = bucket->last->next = take_chunk(queue);
    bucket->last->entries[bucket->last->end++] = entry;
    queue->ways_used[level] |= UINT64_C(1) << way;
    queue->levels_used |= UINT64_C(1) << level;
}

struct held_entry {
    struct ho_queue *queue;
    struct entry entry;
};

static void file_held(const void *argument)
{
    const struct held_entry *held = argument;

    file(held->queue, held->entry);
}

static __attribute__((noinline)) void hold(struct ho_queue *queue, uint64_t key,
                                           struct ho_timer *timer)
{
    timer->ticket = ho_lockstep_ticket(queue->lockstep);
    *(struct held_entry *)ho_lockstep_hold(queue->lockstep, file_held, sizeof(struct held_entry)) =
        (struct held_entry){ queue, { key, timer->ticket, timer } };
}

void ho_timer_at(struct ho_queue *queue, struct ho_timer *timer, ho_time at, enum ho_phase phase)
{
    assert(at >= queue->now);
    if (at >= HO_NEVER) {
        ho_timer_stop(timer);
        return;
    }
    uint64_t key = (uint64_t)at << PHASE_BITS | phase;

    key = key > queue->taken ? key : queue->taken;
    if (queue->lockstep) {
        hold(queue, key, timer);
        return;
    }
    timer->ticket = ++queue->tickets;
    file(queue, (struct entry){ key, timer->ticket, timer });
}

static void mark_first_empty(struct ho_queue *queue, int level)
{
    queue->ways_used[level] &= queue->ways_used[level] - 1;
    queue->levels_used ^= (uint64_t)!queue->ways_used[level] << level;
}

/* Also says whether all its entries have that key, as those of periodic events often do. */
static uint64_t least_key(const struct ho_bucket *bucket, bool *alike)
{
    uint64_t first = bucket->first->entries[bucket->first->begin].key, least = first,
             differences = 0;

    for (const struct ho_chunk *chunk = bucket->first; chunk; chunk = chunk->next)
        for (int i = chunk->begin; i < chunk->end; i++) {
            least = chunk->entries[i].key < least ? chunk->entries[i].key : least;
            differences |= chunk->entries[i].key ^ first;
        }
    *alike = !differences;
    return least;
}

/* For a bucket of that level, whose events run next but in no known order. */
static void prefetch_bucket(struct ho_queue *queue, const struct ho_bucket *bucket, int level)
{
    int chunks = 0;

    for (const struct ho_chunk *chunk = bucket->first; chunk; chunk = chunk->next)
        if (++chunks > CHUNKS_IN_CACHE)
            return;
    for (int round = -1; round < HO_PREFETCH_ROUNDS; round++)
        for (const struct ho_chunk *chunk = bucket->first; chunk; chunk = chunk->next)
            for (int i = chunk->begin; i < chunk->end; i++)
                if (round < 0)
                    __builtin_prefetch(chunk->entries[i].timer);
                else
                    queue->prefetch(chunk->entries[i].timer, round);
    queue->prefetched = ((queue->key >> level * DIGIT_BITS) + 1) << level * DIGIT_BITS;
}

/* That many entries after the chunk's first, or NULL. */
static const struct ho_timer *timer_after(const struct ho_chunk *chunk, int count)
{
    int index = chunk->begin + count;

    if (index >= chunk->end && chunk->next) {
        index -= chunk->end;
        chunk = chunk->next;
    }
    return index < chunk->end ? chunk->entries[index].timer : NULL;
}

/* For events of one key, which run in the order of their chunks. */
static void prefetch_following(const struct ho_queue *queue, const struct ho_chunk *chunk)
{
    __builtin_prefetch(timer_after(chunk, (HO_PREFETCH_ROUNDS + 1) * AHEAD));
    for (int round = 0; round < HO_PREFETCH_ROUNDS; round++) {
        const struct ho_timer *timer = timer_after(chunk, (HO_PREFETCH_ROUNDS - round) * AHEAD);

        if (timer)
            queue->prefetch(timer, round);
    }
}

/* Files a bucket's entries again, at lower levels now that queue->key is among them. */
static void spill(struct ho_queue *queue, struct ho_bucket *bucket, bool alike)
{
    if (alike) { /* level 0 is empty, or it would have come first */
        queue->buckets[0][queue->key % HO_QUEUE_WAYS] = *bucket;
        queue->ways_used[0] = UINT64_C(1) << queue->key % HO_QUEUE_WAYS;
        queue->levels_used |= 1;
        bucket->first = NULL;
    }
    while (bucket->first) {
        const struct ho_chunk *chunk = bucket->first;

        for (int i = chunk->begin; i < chunk->end; i++) {
            if (!queue->prefetch)
                __builtin_prefetch(chunk->entries[i].timer);
            file(queue, chunk->entries[i]);
        }
        drop_first_chunk(queue, bucket);
    }
}

/* A few entries are quicker searched than filed again. The others keep their order. */
static void bring_least_to_front(struct ho_chunk *chunk)
{
    struct entry *entries = chunk->entries;

    for (int i = chunk->end - 1; i > chunk->begin; i--) {
        bool less = entries[i].key < entries[i - 1].key;
        struct entry lower = entries[i - !less], higher = entries[i - less];

        entries[i - 1] = lower;
        entries[i] = higher;
    }
}

static inline void drop_first_entry(struct ho_queue *queue, struct ho_bucket *bucket, int level)
{
    if (++bucket->first->begin < bucket->first->end)
        return;
    drop_first_chunk(queue, bucket);
    if (!bucket->first)
        mark_first_empty(queue, level);
}

/* Entries of one key are in level 0 unless they are few, and then nothing is gained. */
struct ho_timer *ho_queue_take_alike(struct ho_queue *queue, void (*fire)(struct ho_timer *))
{
    struct ho_bucket *bucket = &queue->buckets[0][queue->taken % HO_QUEUE_WAYS];

    while (bucket->first) {
        struct entry entry = bucket->first->entries[bucket->first->begin];
        bool live = entry.timer->ticket == entry.ticket;

        if (entry.key != queue->taken || (live && entry.timer->fire != fire))
            break;
        __builtin_prefetch(timer_after(bucket->first, 4 * AHEAD));
        drop_first_entry(queue, bucket, 0);
        if (live)
            return entry.timer;
    }
    return NULL;
}

bool ho_queue_step(struct ho_queue *queue, ho_time until)
{
    while (queue->levels_used) {
        int level = __builtin_ctzll(queue->levels_used);
        struct ho_bucket *bucket = &queue->buckets[level][__builtin_ctzll(queue->ways_used[level])];
        struct ho_chunk *chunk = bucket->first;

        if (level > 0 && (chunk->next || chunk->end - chunk->begin > FEW)) {
            bool alike = false;
            uint64_t least = least_key(bucket, &alike);

            if ((ho_time)(least >> PHASE_BITS) > until)
                break;
            queue->key = least;
            if (queue->prefetch && !alike && least >= queue->prefetched)
                prefetch_bucket(queue, bucket, level);
            mark_first_empty(queue, level);
            spill(queue, bucket, alike);
            continue;
        }
        if (level > 0)
            bring_least_to_front(chunk);

        struct entry entry = chunk->entries[chunk->begin];

        if ((ho_time)(entry.key >> PHASE_BITS) > until)
            break;
        queue->taken = entry.key;
        if (queue->prefetch && entry.key >= queue->prefetched)
            prefetch_following(queue, chunk);
        else if (chunk->begin + AHEAD < chunk->end)
            __builtin_prefetch(chunk->entries[chunk->begin + AHEAD].timer);
        drop_first_entry(queue, bucket, level);
        if (entry.timer->ticket == entry.ticket) {
            queue->now = (ho_time)(entry.key >> PHASE_BITS);
            entry.timer->ticket = 0;
            entry.timer->fire(entry.timer);
            return true;
        }
    }
    queue->now = ho_later(queue->now, until);
    return false;
}
