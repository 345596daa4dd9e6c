#include "compiler/spirv/optimise.h"

#include <cstdlib>
#include <cstring>

#include <spirv-tools/optimizer.hpp>

uint32_t *spirv_optimise(const uint32_t *words, size_t count, const char *const *passes,
                         size_t pass_count, size_t *result_count)
{
    spvtools::Optimizer optimiser(SPV_ENV_VULKAN_1_0);
    optimiser.SetMessageConsumer(
        [](spv_message_level_t, const char *, const spv_position_t &, const char *) {});
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> result;
    if (!optimiser.RegisterPassesFromFlags({passes, passes + pass_count}) ||
        !optimiser.Run(words, count, &result, options))
        return nullptr;
    auto *copy = static_cast<uint32_t *>(std::malloc(result.size() * sizeof(uint32_t)));
    if (copy)
        std::memcpy(copy, result.data(), result.size() * sizeof(uint32_t));
    *result_count = result.size();
    return copy;
}
