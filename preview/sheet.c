#include "preview/sheet.h"

/* assets/font.txt draws the characters from 32 to 127 in rows of 16, with '#' for ink and one
 * character after each glyph. The last stands for all that are not ASCII. */
enum { GLYPH_WIDTH = 6, GLYPH_HEIGHT = 9, GLYPHS_IN_ROW = 16, FIRST_GLYPH = 32, LAST_GLYPH = 127 };
enum { GAP = 4, LINE_HEIGHT = GLYPH_HEIGHT + 2, MAX_LINES = 3, LABEL_CAPACITY = 1024 };

static const vec4s PAPER = {{0.11F, 0.115F, 0.13F, 1}}, INK = {{0.9F, 0.9F, 0.9F, 1}},
                   ALARM = {{0.85F, 0.25F, 0.2F, 1}};

/* One byte for each character of UTF-8. */
static size_t to_glyphs(const char *label, char glyphs[LABEL_CAPACITY])
{
    size_t count = 0;
    for (const unsigned char *c = (const unsigned char *)label; *c && count < LABEL_CAPACITY; c++)
        if ((*c & 0xC0) != 0x80)
            glyphs[count++] = (char)(*c >= FIRST_GLYPH && *c < LAST_GLYPH ? *c : LAST_GLYPH);
    return count;
}

static size_t line_capacity(const Sheet *sheet)
{
    return (size_t)(sheet->shot->film.width / (GLYPH_WIDTH * sheet->scale));
}

/* Takes the next line from `rest`, breaking between words where it can. */
static Str take_line(Str *rest, size_t capacity)
{
    size_t length = rest->len < capacity ? rest->len : capacity;
    for (size_t at = length; rest->len > capacity && at > capacity / 3; at--) {
        if (rest->ptr[at] == ' ' || rest->ptr[at - 1] == '/' || rest->ptr[at - 1] == '_') {
            length = at;
            break;
        }
    }
    Str line = {rest->ptr, length};
    *rest = str_trim((Str){rest->ptr + length, rest->len - length});
    return line;
}

static int lines_needed(const Sheet *sheet)
{
    int most = 1;
    VEC_EACH (cell, sheet->shot->cells) {
        char glyphs[LABEL_CAPACITY];
        Str rest = {glyphs, to_glyphs(cell->label, glyphs)};
        int lines = 0;
        for (; rest.len && lines <= MAX_LINES; lines++)
            take_line(&rest, line_capacity(sheet));
        most = lines > most ? lines : most;
    }
    return most;
}

static int cell_height(const Sheet *sheet)
{
    return sheet->shot->film.height + sheet->lines * LINE_HEIGHT * sheet->scale + 3 * GAP;
}

Sheet sheet_create(Arena *arena, const Shot *shot)
{
    enum { WIDE_CELL = 200 };
    Sheet sheet = {.shot = shot,
                   .font = source_embedded(arena, "preview/assets/font.txt")->text,
                   .scale = shot->film.width >= WIDE_CELL ? 2 : 1};
    if (lines_needed(&sheet) > 2)
        sheet.scale = 1;
    sheet.lines = lines_needed(&sheet) < MAX_LINES ? lines_needed(&sheet) : MAX_LINES;
    int rows = ((int)shot->cells.count + shot->columns - 1) / shot->columns;
    sheet.image = image_create(arena, shot->columns * (shot->film.width + GAP) + GAP,
                               rows * cell_height(&sheet) + GAP, PAPER);
    return sheet;
}

static void draw_glyph(Sheet *sheet, char glyph, int left, int top, vec4s ink)
{
    size_t index = (size_t)(glyph - FIRST_GLYPH), stride = (size_t)GLYPHS_IN_ROW * GLYPH_WIDTH;
    const char *shape = sheet->font.ptr + index / GLYPHS_IN_ROW * GLYPH_HEIGHT * stride +
                        index % GLYPHS_IN_ROW * GLYPH_WIDTH;
    for (int y = 0; y < GLYPH_HEIGHT * sheet->scale; y++)
        for (int x = 0; x < GLYPH_WIDTH * sheet->scale; x++)
            if (shape[y / sheet->scale * stride + x / sheet->scale] == '#')
                *image_at(&sheet->image, left + x, top - 1 - y) = ink;
}

static void draw_label(Sheet *sheet, const char *label, int left, int top, vec4s ink)
{
    char glyphs[LABEL_CAPACITY];
    Str rest = {glyphs, to_glyphs(label, glyphs)};
    int advance = GLYPH_WIDTH * sheet->scale;
    for (int row = 0; row < sheet->lines; row++) {
        Str line = take_line(&rest, line_capacity(sheet));
        int start = left + (sheet->shot->film.width - (int)line.len * advance) / 2;
        for (size_t i = 0; i < line.len; i++) {
            bool cut = rest.len && row == sheet->lines - 1 && i + 2 >= line.len;
            draw_glyph(sheet, cut ? '.' : line.ptr[i], start + (int)i * advance,
                       top - row * LINE_HEIGHT * sheet->scale, ink);
        }
    }
}

void sheet_fill(Sheet *sheet, size_t cell, const Image *picture)
{
    const Shot *shot = sheet->shot;
    int width = shot->film.width, height = shot->film.height;
    int left = GAP + (int)cell % shot->columns * (width + GAP);
    int bottom =
        sheet->image.height - GAP - (int)cell / shot->columns * cell_height(sheet) - height;
    if (picture)
        image_paste(&sheet->image, picture, left, bottom);
    for (int x = 0; !picture && x < width; x++) {
        *image_at(&sheet->image, left + x, bottom + x * height / width) = ALARM;
        *image_at(&sheet->image, left + width - 1 - x, bottom + x * height / width) = ALARM;
    }
    draw_label(sheet, shot->cells.items[cell].label, left, bottom - GAP - sheet->scale,
               picture ? INK : ALARM);
}
