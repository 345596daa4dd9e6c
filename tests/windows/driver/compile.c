/* What fxc.exe and dxc.exe are: a command line in front of the compiler's DLL. */
#include "tests/windows/driver/driver.h"

#include <d3dcompiler.h>

/* mingw-w64 has no dxcapi.h. These are the parts of it that are called; a blob is an ID3DBlob. */
typedef struct {
    const void *text;
    size_t size;
    UINT encoding;
} DxcBuffer;

typedef struct DxcResult {
    const struct {
        IUnknownVtbl unknown;
        HRESULT (*get_status)(struct DxcResult *, HRESULT *);
        HRESULT (*get_result)(struct DxcResult *, ID3DBlob **);
        HRESULT (*get_errors)(struct DxcResult *, ID3DBlob **);
    } * methods;
} DxcResult;

typedef struct DxcCompiler {
    const struct {
        IUnknownVtbl unknown;
        HRESULT(*compile)
        (struct DxcCompiler *, const DxcBuffer *, wchar_t **, UINT, void *, REFIID, DxcResult **);
        HRESULT (*disassemble)(struct DxcCompiler *, const DxcBuffer *, REFIID, DxcResult **);
    } * methods;
} DxcCompiler;

typedef HRESULT DxcCreate(REFCLSID, REFIID, DxcCompiler **);

static GUID guid(const wchar_t *text)
{
    GUID id;
    CHECK(IIDFromString(text, &id));
    return id;
}

static void *find_function(const char *library, const char *name)
{
    void *function = (void *)GetProcAddress(LoadLibraryA(library), name);
    require(function, library);
    return function;
}

/* Where the option is, after either `/` or `-`; or NULL. */
static char **find_option(char **words, const char *name)
{
    for (; words[0] && words[1]; words++)
        if (strchr("/-", words[0][0]) && strcmp(words[0] + 1, name) == 0)
            return words;
    return NULL;
}

static const char *option_value(char **words, const char *name)
{
    char **option = find_option(words, name);
    require(option, name);
    return option[1];
}

static const char *last_word(char **words)
{
    while (words[0] && words[1])
        words++;
    return words[0];
}

static void write_blob(ID3DBlob *blob, const char *path)
{
    FILE *out = fopen(path, "wb");
    require(out, "the output file");
    fwrite(ID3D10Blob_GetBufferPointer(blob), 1, ID3D10Blob_GetBufferSize(blob), out);
    fclose(out);
}

static bool finish(Driver *driver, char **words, HRESULT status, ID3DBlob *code, ID3DBlob *errors)
{
    if (errors) {
        snprintf(driver->log, LOG_SIZE, "%.*s", (int)ID3D10Blob_GetBufferSize(errors),
                 (const char *)ID3D10Blob_GetBufferPointer(errors));
        ID3D10Blob_Release(errors);
    }
    if (SUCCEEDED(status))
        write_blob(code, option_value(words, "Fo"));
    if (code)
        ID3D10Blob_Release(code);
    return SUCCEEDED(status);
}

bool command_fxc(Driver *driver, char **words)
{
    static const struct {
        const char *name;
        UINT flag;
    } FLAGS[] = {{"Od", D3DCOMPILE_SKIP_OPTIMIZATION},
                 {"WX", D3DCOMPILE_WARNINGS_ARE_ERRORS},
                 {"Gec", D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY},
                 {"Gis", D3DCOMPILE_IEEE_STRICTNESS}};
    UINT flags = 0;
    for (size_t i = 0; i < ARRAYSIZE(FLAGS); i++)
        flags |= find_option(words, FLAGS[i].name) ? FLAGS[i].flag : 0;
    pD3DCompile compile = find_function("d3dcompiler_47.dll", "D3DCompile");
    File source = file_read(last_word(words));
    ID3DBlob *code = NULL, *errors = NULL;
    HRESULT status =
        compile(source.bytes, source.size, last_word(words), NULL, NULL, option_value(words, "E"),
                option_value(words, "T"), flags, 0, &code, &errors);
    free(source.bytes);
    return finish(driver, words, status, code, errors);
}

static void write_listing(DxcCompiler *compiler, ID3DBlob *code, REFIID kind, const char *path)
{
    DxcBuffer bytes = {ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code), 0};
    DxcResult *result;
    ID3DBlob *text;
    CHECK(compiler->methods->disassemble(compiler, &bytes, kind, &result));
    CHECK(result->methods->get_result(result, &text));
    write_blob(text, path);
    ID3D10Blob_Release(text);
    result->methods->unknown.Release((IUnknown *)result);
}

/* The DLL reads the options itself, but for -Fc. */
bool command_dxc(Driver *driver, char **words)
{
    wchar_t texts[MAX_WORDS][1024], *arguments[MAX_WORDS];
    UINT count = 0;
    char **listing = find_option(words, "Fc");
    for (char **word = words; word[1]; word++) {
        if (listing && (word == listing || word == listing + 1))
            continue;
        arguments[count] = texts[count];
        MultiByteToWideChar(CP_ACP, 0, *word, -1, texts[count++], ARRAYSIZE(texts[0]));
    }
    GUID compiler_class = guid(L"{73e22d93-e6ce-47f3-b5bf-f0664f39c1b0}"),
         compiler3 = guid(L"{228b4687-5a6a-4730-900c-9702b2203f54}"),
         operation_result = guid(L"{cedb484a-d4e9-445a-b991-ca21ca157dc2}");
    DxcCreate *create = find_function("dxcompiler.dll", "DxcCreateInstance");
    DxcCompiler *compiler;
    CHECK(create(&compiler_class, &compiler3, &compiler));
    File source = file_read(last_word(words));
    DxcResult *result;
    CHECK(compiler->methods->compile(compiler, &(DxcBuffer){source.bytes, source.size, CP_UTF8},
                                     arguments, count, NULL, &operation_result, &result));
    HRESULT status;
    ID3DBlob *code = NULL, *errors = NULL;
    CHECK(result->methods->get_status(result, &status));
    result->methods->get_result(result, &code);
    result->methods->get_errors(result, &errors);
    if (SUCCEEDED(status) && listing)
        write_listing(compiler, code, &operation_result, listing[1]);
    bool ok = finish(driver, words, status, code, errors);
    result->methods->unknown.Release((IUnknown *)result);
    compiler->methods->unknown.Release((IUnknown *)compiler);
    free(source.bytes);
    return ok;
}
