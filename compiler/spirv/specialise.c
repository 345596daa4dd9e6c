#include "compiler/spirv/specialise.h"

#include "compiler/spirv/emit.h"
#include "compiler/spirv/fold.h"
#include "compiler/spirv/prune.h"

ModuleUse specialise(Module *module, uint64_t varyings, Buf *out)
{
    Flow flow = flow_create(module, varyings);
    flow_fold(&flow);
    flow_prune(&flow);
    return flow_emit(&flow, out);
}
