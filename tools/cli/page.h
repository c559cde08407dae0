/* Prints help, for a terminal or as a page of the manual. */
#pragma once

#include "core/base/scope.h"

struct page {
    struct ho_scope scope;
    bool markdown;
    bool started;
};

void page_heading(struct page *page, const char *title, const char *doc);
void page_paragraph(struct page *page, const char *text);

/* `columns` names the parts of the items that follow, as in "Column | Type | Meaning". */
void page_items(struct page *page, const char *columns);
void page_item(struct page *page, const char *name, const char *facts, const char *doc);

/* Prints the words of `text` from the terminal's column `indent`, where the cursor is. */
void print_wrapped(const char *text, int indent);
