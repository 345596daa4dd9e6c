/* A compute shader in Direct3D 11. */
#include "tests/windows/driver/driver.h"

enum { WORD_BYTES = 4 };

static ID3D11Resource *create_buffer(Driver *driver, D3D11_BUFFER_DESC description,
                                     const void *bytes)
{
    ID3D11Buffer *buffer;
    CHECK(ID3D11Device_CreateBuffer(driver->device, &description,
                                    &((D3D11_SUBRESOURCE_DATA){.pSysMem = bytes}), &buffer));
    return (ID3D11Resource *)buffer;
}

static ID3D11Resource *bind_buffer(Driver *driver, char kind, UINT slot, File file)
{
    UINT size = (UINT)file.size;
    D3D11_BUFFER_DESC description = {.ByteWidth = size, .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    if (kind != 'b') {
        description.BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
        description.MiscFlags = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS;
    }
    ID3D11Resource *buffer = create_buffer(driver, description, file.bytes);
    if (kind == 'b') {
        ID3D11DeviceContext_CSSetConstantBuffers(driver->context, slot, 1,
                                                 (ID3D11Buffer **)&buffer);
    } else if (kind == 't') {
        D3D11_SHADER_RESOURCE_VIEW_DESC raw = {
            DXGI_FORMAT_R32_TYPELESS, D3D11_SRV_DIMENSION_BUFFEREX,
            .BufferEx = {0, size / WORD_BYTES, D3D11_BUFFEREX_SRV_FLAG_RAW}};
        ID3D11ShaderResourceView *view;
        CHECK(ID3D11Device_CreateShaderResourceView(driver->device, buffer, &raw, &view));
        ID3D11DeviceContext_CSSetShaderResources(driver->context, slot, 1, &view);
    } else {
        D3D11_UNORDERED_ACCESS_VIEW_DESC raw = {
            DXGI_FORMAT_R32_TYPELESS, D3D11_UAV_DIMENSION_BUFFER,
            .Buffer = {0, size / WORD_BYTES, D3D11_BUFFER_UAV_FLAG_RAW}};
        ID3D11UnorderedAccessView *view;
        CHECK(ID3D11Device_CreateUnorderedAccessView(driver->device, buffer, &raw, &view));
        ID3D11DeviceContext_CSSetUnorderedAccessViews(driver->context, slot, 1, &view, NULL);
    }
    return buffer;
}

static void save(Driver *driver, ID3D11Resource *buffer, const char *path)
{
    File file = file_read(path);
    ID3D11Resource *copy =
        create_buffer(driver,
                      (D3D11_BUFFER_DESC){(UINT)file.size, D3D11_USAGE_STAGING,
                                          .CPUAccessFlags = D3D11_CPU_ACCESS_READ},
                      file.bytes);
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11DeviceContext_CopyResource(driver->context, copy, buffer);
    CHECK(ID3D11DeviceContext_Map(driver->context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    FILE *out = fopen(path, "wb");
    require(out && fwrite(mapped.pData, 1, file.size, out) == file.size && fclose(out) == 0, path);
    ID3D11DeviceContext_Unmap(driver->context, copy, 0);
    free(file.bytes);
}

bool command_dispatch(Driver *driver, char **words)
{
    open_device(driver);
    File code = file_read(words[0]);
    ID3D11ComputeShader *shader;
    CHECK(ID3D11Device_CreateComputeShader(driver->device, code.bytes, code.size, NULL, &shader));
    free(code.bytes);
    ID3D11DeviceContext_CSSetShader(driver->context, shader, NULL, 0);
    ID3D11Resource *buffers[MAX_WORDS] = {0};
    for (size_t i = 2; words[i]; i++) {
        File file = file_read(words[i]);
        buffers[i] = bind_buffer(driver, words[i][0], strtoul(words[i] + 1, NULL, 10), file);
        free(file.bytes);
    }
    ID3D11DeviceContext_Dispatch(driver->context, strtoul(words[1], NULL, 10), 1, 1);
    for (size_t i = 2; words[i]; i++)
        if (words[i][0] == 'u')
            save(driver, buffers[i], words[i]);
    return true;
}
