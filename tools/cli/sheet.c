#include "tools/cli/sheet.h"

#include <math.h>

void put_value(struct sheet *sheet, const char *name, struct ho_value value)
{
    if (!sheet->rows)
        HO_PUSH(sheet->reading.scope, sheet->names, name);
    HO_PUSH(sheet->reading.scope, sheet->cells, value);
}

void put_number(struct sheet *sheet, const char *name, double number)
{
    put_value(sheet, name, (struct ho_value){ .number = number });
}

void put_text(struct sheet *sheet, const char *name, const char *text)
{
    put_value(sheet, name, (struct ho_value){ text, NAN });
}

static void bind(sqlite3_stmt *insert, int index, struct ho_value value)
{
    if (value.text)
        sqlite3_bind_text(insert, index, value.text, -1, SQLITE_STATIC);
    else if (fabs(value.number) < 0x1p53 && value.number == floor(value.number))
        sqlite3_bind_int64(insert, index, (int64_t)value.number);
    else
        sqlite3_bind_double(insert, index, value.number);
}

void print_sheet(const struct sheet *sheet, enum format format)
{
    const struct ho_trace_reading *reading = &sheet->reading;
    const char *fields = "", *names = "", *slots = "";
    int width = sheet->names.count;

    for (int c = 0; c < width; c++) {
        fields = ho_sql(reading->scope, "%s,c%d", fields, c);
        names = ho_sql(reading->scope, "%s,c%d AS \"%w\"", names, c, sheet->names.at[c]);
        slots = ho_sql(reading->scope, "%s,?", slots);
    }
    ho_read_script(reading, ho_sql(reading->scope, "SAVEPOINT sheet; CREATE TEMP TABLE sheet (%s)",
                                   fields + 1));

    const char *sql = ho_sql(reading->scope, "INSERT INTO sheet VALUES (%s)", slots + 1);
    sqlite3_stmt *insert = ho_read_next(reading, NULL, &sql);

    for (int row = 0; row < sheet->rows; row++) {
        for (int c = 0; c < width; c++)
            bind(insert, c + 1, sheet->cells.at[row * width + c]);
        ho_read_row(reading, insert);
        sqlite3_reset(insert);
    }
    print_table(reading,
                ho_read(reading, NULL, ho_sql(reading->scope, "SELECT %s FROM sheet", names + 1)),
                format);
    ho_read_script(reading, "ROLLBACK TO sheet; RELEASE sheet");
}
