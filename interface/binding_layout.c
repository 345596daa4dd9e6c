#include "interface/binding_layout.h"

const NameRule *binding_layout_rule(const BindingLayout *layout, const char *name)
{
    static const NameRule NOTHING;
    VEC_EACH (rule, layout->rules)
        if (text_equal(rule->name, name))
            return rule;
    return &NOTHING;
}
