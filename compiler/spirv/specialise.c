#include "compiler/spirv/specialise.h"

#include "compiler/spirv/emit.h"
#include "compiler/spirv/fold.h"
#include "compiler/spirv/precision.h"
#include "compiler/spirv/prune.h"
#include "compiler/spirv/trim.h"

ModuleUse specialise(Module *module, uint64_t varyings, uint64_t half_varyings, Buf *out)
{
    Flow flow = flow_create(module, varyings);
    flow_fold(&flow);
    bool is_debug = module->files.count;
    if (is_debug)
        flow_trim(&flow);
    flow_prune(&flow);
    if (is_debug)
        flow_clear_variables(&flow);
    uint64_t halves = flow.has_halves ? flow_settle_precision(&flow, half_varyings) : 0;
    ModuleUse use = flow_emit(&flow, out);
    use.half_varyings = halves;
    return use;
}
