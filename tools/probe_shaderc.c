/* Exits with 0 when shaderc, as linked, can compile a shader. */
#include <shaderc/shaderc.h>

int main(void)
{
    static const char SOURCE[] = "#version 450\nvoid main() {}\n";
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(shaderc_compiler_initialize(), SOURCE, sizeof SOURCE - 1,
                                 shaderc_fragment_shader, "probe", "main", NULL);
    return shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success;
}
