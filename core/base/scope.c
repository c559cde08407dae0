#include "core/base/scope.h"

#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

struct ho_block {
    _Alignas(max_align_t) struct ho_block **place; /* the pointer to it */
    struct ho_block *next;
};

struct ho_cleanup {
    struct ho_cleanup *next;
    void (*release)(void *);
    void *resource;
};

static struct ho_scope *of_caller(struct ho_scope *scope)
{
    return scope->of_threads ? &scope->of_threads[ho_thread_number(scope)] : scope;
}

bool ho_try(struct ho_scope *scope, void (*job)(void *), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = scope->rescue;

    scope->rescue = &here;
    if (setjmp(here)) {
        scope->rescue = outer;
        return false;
    }
    job(argument);
    scope->rescue = outer;
    return true;
}

void ho_raise(struct ho_scope *scope, enum ho_status status, const char *format, ...)
{
    /* A copy, since the arguments may quote scope->error. */
    struct ho_error error = { .status = status == HO_BAD_ARGUMENT ? HO_BAD_INPUT : status,
                              .of_argument =
                                  status == HO_BAD_ARGUMENT || scope->error.of_argument };
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    scope = of_caller(scope);
    scope->error = error;
    assert(scope->rescue);
    longjmp(*scope->rescue, 1);
}

void ho_pass_on(struct ho_scope *scope, const struct ho_error *error)
{
    ho_raise(scope, error->status, "%s", error->message);
}

void ho_defer(struct ho_scope *scope, void (*release)(void *), void *resource)
{
    struct ho_cleanup *cleanup = malloc(sizeof *cleanup);

    if (!cleanup) {
        release(resource);
        ho_raise(scope, HO_FAILED, "out of memory");
    }
    *cleanup = (struct ho_cleanup){ scope->cleanups, release, resource };
    scope->cleanups = cleanup;
}

void ho_scope_close(struct ho_scope *scope)
{
    while (scope->cleanups) {
        struct ho_cleanup *cleanup = scope->cleanups;

        scope->cleanups = cleanup->next;
        cleanup->release(cleanup->resource);
        free(cleanup);
    }
    while (scope->blocks) {
        struct ho_block *block = scope->blocks;

        scope->blocks = block->next;
        free(block);
    }
    scope->aligned_bytes = scope->page_room = 0;
}

/* Has its neighbours point to it. */
static void *link_block(struct ho_block *block)
{
    *block->place = block;
    if (block->next)
        block->next->place = &block->next;
    return block + 1;
}

void *ho_alloc(struct ho_scope *scope, size_t size)
{
    struct ho_block *block = size < PTRDIFF_MAX / 2 ? calloc(1, sizeof *block + size) : NULL;

    if (!block)
        ho_raise(scope, HO_FAILED, "out of memory");
    scope = of_caller(scope);
    *block = (struct ho_block){ &scope->blocks, scope->blocks };
    return link_block(block);
}

void *ho_resize(struct ho_scope *scope, void *memory, size_t size)
{
    struct ho_block *block = memory ? (struct ho_block *)memory - 1 : NULL;

    if (size >= PTRDIFF_MAX / 2 || !(block = realloc(block, sizeof *block + size)))
        return NULL;
    if (!memory)
        *block = (struct ho_block){ &scope->blocks, scope->blocks };
    return link_block(block);
}

static char *alloc_on(struct ho_scope *scope, size_t size, size_t boundary)
{
    char *memory = ho_alloc(scope, size + boundary);

    return memory + -(uintptr_t)memory % boundary;
}

static char *alloc_huge_pages(struct ho_scope *scope, size_t size)
{
    char *memory = alloc_on(scope, size, HUGE_PAGE);

    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

/* A large run visits all its UEs at every sample, and on small pages spends a third of its time
 * finding them. So beyond the first few megabytes, memory is cut from huge pages. */
void *ho_alloc_aligned(struct ho_scope *scope, size_t size)
{
    if (size >= 2 * HUGE_PAGE)
        return alloc_huge_pages(scope, size);
    scope = of_caller(scope);
    size += -size % CACHE_LINE;
    scope->aligned_bytes += size;
    if (scope->aligned_bytes < 2 * HUGE_PAGE || size > HUGE_PAGE / 8)
        return alloc_on(scope, size, CACHE_LINE);
    if (size >= scope->page_room) {
        size_t pages = 1 + scope->aligned_bytes / HUGE_PAGE / 4;

        scope->page_room = (pages < 32 ? pages : 32) * HUGE_PAGE;
        scope->page = alloc_huge_pages(scope, scope->page_room);
    }
    scope->page_room -= size;
    return (scope->page += size) - size;
}

void ho_free(struct ho_scope *scope, void *memory)
{
    if (!memory || scope->of_threads) /* another thread may be changing its neighbours */
        return;
    struct ho_block *block = (struct ho_block *)memory - 1;

    *block->place = block->next;
    if (block->next)
        block->next->place = block->place;
    free(block);
}

char *ho_format(struct ho_scope *scope, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = ho_alloc(scope, size);

    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *ho_make_room(struct ho_scope *scope, void *items, int count, int *room, size_t item_size)
{
    if (count < *room)
        return items;
    if (*room > INT_MAX / 2)
        ho_raise(scope, HO_FAILED, "out of memory");

    int larger = *room ? 2 * *room : 4;
    void *moved = ho_alloc(scope, (size_t)larger * item_size);

    if (count)
        memcpy(moved, items, (size_t)count * item_size);
    ho_free(scope, items);
    *room = larger;
    return moved;
}
