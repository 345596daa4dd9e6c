#include "schema/budgets.h"

#include "base/path.h"

#include <math.h>
#include <stdlib.h>

static const char BUDGETS_KEYS[] = "total each_material materials baseline";

static const struct {
    const char *name;
    double size;
} BYTE_UNITS[] = {{"B", 1},        {"kB", 1e3},     {"MB", 1e6},    {"GB", 1e9},
                  {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};

/* What one of `unit` adds to a budget's amount, or 0 when the measure has no such unit. */
static double unit_size(const char *unit, Measure measure)
{
    if (text_equal(unit, "%"))
        return measure_is_growth(measure) ? 100 : 0;
    for (size_t i = 0; measure_is_bytes(measure) && i < COUNT_OF(BYTE_UNITS); i++)
        if (text_equal_fold(unit, BYTE_UNITS[i].name))
            return BYTE_UNITS[i].size;
    return 0;
}

static Budget read_budget(Reader *reader, const Node *node, Measure measure)
{
    static const char *const EXAMPLES[MEASURE_COUNT] = {"5000", "800000, 800 kB or 2 MiB",
                                                        "200 or 10%", "50 kB or 10%", "500"};
    const char *text = node->text;
    size_t digits = strspn(text, "0123456789");
    char *unit;
    double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    double amount = round(number * unit_size(unit, measure));
    Budget budget = {node, COUNT_OVERFLOW, *unit == '%'};
    if (digits && !text[digits])
        budget.amount = strtoull(text, NULL, 10);
    else if (digits && unit_size(unit, measure) > 0 && amount <= (double)COUNT_MAX)
        budget.amount = (Count)amount;
    if (budget.amount > COUNT_MAX)
        reader_error(reader, node, ID_WRONG_TYPE, "expected an amount such as %s, found '%.60s'",
                     EXAMPLES[measure], text);
    return budget;
}

static BudgetScope read_scope(Reader *reader, const Node *node, Budgets *budgets)
{
    BudgetScope scope = {0};
    if (!read_mapping(reader, node, "a budget", MEASURE_KEYS))
        return scope;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        /* Not node_get: a key without a value is a budget that someone forgot to fill in. */
        VEC_EACH (entry, node->entries)
            if (str_is(choice_at(MEASURE_KEYS, (int)measure), entry->key->text))
                scope.of[measure] = read_budget(reader, entry->value, measure);
        budgets->measures |= scope.of[measure].node ? 1U << measure : 0;
    }
    return scope;
}

Budgets budgets_read(Reader *reader, const Node *node)
{
    Budgets budgets = {0};
    if (!read_mapping(reader, node, "'budgets'", BUDGETS_KEYS))
        return budgets;
    budgets.total = read_scope(reader, node_get(node, "total"), &budgets);
    budgets.each_material = read_scope(reader, node_get(node, "each_material"), &budgets);
    budgets.baseline = read_path(reader, node_get(node, "baseline"), NULL);
    const Node *materials = node_get(node, "materials");
    if (!read_mapping(reader, materials, "materials and their budgets", NULL))
        return budgets;
    VEC_EACH (entry, materials->entries) {
        BudgetScope scope = read_scope(reader, node_get(materials, entry->key->text), &budgets);
        scope.pattern = entry->key;
        VEC_PUSH(reader->arena, budgets.materials, scope);
    }
    return budgets;
}

bool budget_scope_matches(const BudgetScope *scope, const char *material)
{
    return text_equal(scope->pattern->text, material) ||
           path_matches(scope->pattern->text, material);
}

const Budget *budgets_for_material(const Budgets *budgets, const char *material, Measure measure)
{
    const Budget *budget = &budgets->each_material.of[measure];
    VEC_EACH (scope, budgets->materials)
        if (scope->of[measure].node && budget_scope_matches(scope, material))
            budget = &scope->of[measure];
    return budget;
}
