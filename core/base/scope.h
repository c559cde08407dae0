/* Memory and errors. A scope owns all that a job allocates or opens, so an error can jump
 * straight to the job's entry point and leak nothing. Entry points return the error. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#define HO_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define HO_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define HO_OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The first three are also the program's exit statuses. The last is raised as bad input that is
 * `of_argument`. */
enum ho_status { HO_OK, HO_FAILED, HO_BAD_INPUT, HO_BAD_ARGUMENT };

struct ho_error {
    enum ho_status status;
    char message[1024];
    bool of_argument; /* the fault is in a setting that was given, not in the script */
};

/* Short texts by value, so that they need no owner. */
struct ho_phrase {
    char text[200];
};

/* All zeros is an empty scope. */
struct ho_scope {
    struct ho_error error;
    jmp_buf *rescue;
    struct ho_block *blocks;
    struct ho_cleanup *cleanups;
    char *page; /* that ho_alloc_aligned is cutting up */
    size_t page_room, aligned_bytes;
    struct ho_scope *of_threads; /* during ho_in_parallel, one for each thread stands in for it */
};

/* Which of ho_in_parallel's threads is calling; 0 outside such a loop. */
int ho_thread_number(const struct ho_scope *scope);

/* Runs the job. Returns false, with scope->error set, if it raised an error. */
bool ho_try(struct ho_scope *scope, void (*job)(void *), void *argument);

/* Leaves for the innermost ho_try. */
_Noreturn void ho_raise(struct ho_scope *scope, enum ho_status status, const char *format, ...)
    HO_PRINTF(3);

/* The same, with an error from elsewhere. */
_Noreturn void ho_pass_on(struct ho_scope *scope, const struct ho_error *error);

/* Has ho_scope_close call release(resource), last deferred first. */
void ho_defer(struct ho_scope *scope, void (*release)(void *), void *resource);
void ho_scope_close(struct ho_scope *scope);

/* Zeroed memory, never NULL. It lasts until the scope closes, or until an ho_free outside
 * ho_in_parallel. */
void *ho_alloc(struct ho_scope *scope, size_t size);
void ho_free(struct ho_scope *scope, void *memory);
char *ho_format(struct ho_scope *scope, const char *format, ...) HO_PRINTF(2);

/* The same, on a cache line, for vector code and for what a run visits often.
 * It cannot be freed early. */
void *ho_alloc_aligned(struct ho_scope *scope, size_t size);

/* realloc, for a library's allocator: it does not zero, and gives NULL in place of an error. */
void *ho_resize(struct ho_scope *scope, void *memory, size_t size);

/* A growing array; all zeros is an empty one. */
#define HO_LIST(...)     \
    struct {             \
        __VA_ARGS__ *at; \
        int count;       \
        int room;        \
    }
#define HO_PUSH(scope, list, ...)                                                               \
    ((list).at = ho_make_room(scope, (list).at, (list).count, &(list).room, sizeof *(list).at), \
     (list).at[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define HO_EACH(item, list) \
    for (__auto_type item = (list).at; (item) && (item) < (list).at + (list).count; (item)++)

void *ho_make_room(struct ho_scope *scope, void *items, int count, int *room, size_t item_size);
