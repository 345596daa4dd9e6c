/* One triangle in Direct3D 11. What a command binds stays bound, to both stages. */
#include "tests/windows/driver/driver.h"

enum { FLOAT4 = 16, CUBE_FACES = 6 };

static unsigned number(const char *word)
{
    return strtoul(word, NULL, 10);
}

void open_device(Driver *driver)
{
    if (driver->device)
        return;
    D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    CHECK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, &level, 1, D3D11_SDK_VERSION,
                            &driver->device, NULL, &driver->context));
    D3D11_RASTERIZER_DESC description = {.FillMode = D3D11_FILL_SOLID,
                                         .CullMode = D3D11_CULL_NONE,
                                         .FrontCounterClockwise = TRUE,
                                         .DepthClipEnable = TRUE};
    ID3D11RasterizerState *state;
    CHECK(ID3D11Device_CreateRasterizerState(driver->device, &description, &state));
    ID3D11DeviceContext_RSSetState(driver->context, state);
    ID3D11DeviceContext_IASetPrimitiveTopology(driver->context,
                                               D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

static ID3D11Buffer *load_buffer(Driver *driver, const char *path, UINT use)
{
    open_device(driver);
    File file = file_read(path);
    ID3D11Buffer *buffer;
    CHECK(ID3D11Device_CreateBuffer(
        driver->device, &((D3D11_BUFFER_DESC){.ByteWidth = (UINT)file.size, .BindFlags = use}),
        &((D3D11_SUBRESOURCE_DATA){.pSysMem = file.bytes}), &buffer));
    free(file.bytes);
    return buffer;
}

/* Buffers and textures are small, and are left for the end of the process to free. */
bool command_block(Driver *driver, char **words)
{
    ID3D11Buffer *buffer = load_buffer(driver, words[1], D3D11_BIND_CONSTANT_BUFFER);
    ID3D11DeviceContext_VSSetConstantBuffers(driver->context, number(words[0]), 1, &buffer);
    ID3D11DeviceContext_PSSetConstantBuffers(driver->context, number(words[0]), 1, &buffer);
    return true;
}

bool command_attribute(Driver *driver, char **words)
{
    ID3D11Buffer *buffer = load_buffer(driver, words[3], D3D11_BIND_VERTEX_BUFFER);
    UINT at = number(words[0]), stride = FLOAT4, offset = 0;
    require(at <= driver->attribute_count && at < MAX_ATTRIBUTES, "attributes without gaps");
    ID3D11DeviceContext_IASetVertexBuffers(driver->context, at, 1, &buffer, &stride, &offset);
    driver->attribute_count += at == driver->attribute_count;
    driver->attributes[at] = (D3D11_INPUT_ELEMENT_DESC){.SemanticName = _strdup(words[1]),
                                                        .SemanticIndex = number(words[2]),
                                                        .Format = DXGI_FORMAT_R32G32B32A32_FLOAT,
                                                        .InputSlot = at};
    return true;
}

static void bind_sampler(Driver *driver, UINT slot, bool compares)
{
    D3D11_SAMPLER_DESC description = {.Filter = compares
                                                    ? D3D11_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR
                                                    : D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                      .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                      .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                      .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                      .ComparisonFunc = D3D11_COMPARISON_LESS_EQUAL};
    ID3D11SamplerState *sampler;
    CHECK(ID3D11Device_CreateSamplerState(driver->device, &description, &sampler));
    ID3D11DeviceContext_VSSetSamplers(driver->context, slot, 1, &sampler);
    ID3D11DeviceContext_PSSetSamplers(driver->context, slot, 1, &sampler);
}

bool command_texture(Driver *driver, char **words)
{
    open_device(driver);
    bool cube = strcmp(words[1], "cube") == 0, shadow = strcmp(words[1], "shadow") == 0;
    UINT slot = number(words[0]), size = number(words[2]), row = size * (shadow ? 4 : FLOAT4);
    D3D11_TEXTURE2D_DESC description = {
        .Width = size,
        .Height = size,
        .MipLevels = 1,
        .ArraySize = cube ? CUBE_FACES : 1,
        .Format = shadow ? DXGI_FORMAT_R32_TYPELESS : DXGI_FORMAT_R32G32B32A32_FLOAT,
        .SampleDesc.Count = 1,
        .BindFlags = D3D11_BIND_SHADER_RESOURCE | (shadow ? D3D11_BIND_DEPTH_STENCIL : 0),
        .MiscFlags = cube ? D3D11_RESOURCE_MISC_TEXTURECUBE : 0};
    File file = file_read(words[3]);
    D3D11_SUBRESOURCE_DATA faces[CUBE_FACES];
    for (size_t i = 0; i < description.ArraySize; i++)
        faces[i] = (D3D11_SUBRESOURCE_DATA){file.bytes + i * size * row, row, 0};
    ID3D11Texture2D *texture;
    CHECK(ID3D11Device_CreateTexture2D(driver->device, &description, faces, &texture));
    free(file.bytes);
    D3D11_SHADER_RESOURCE_VIEW_DESC depth = {.Format = DXGI_FORMAT_R32_FLOAT,
                                             .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D,
                                             .Texture2D.MipLevels = 1};
    ID3D11ShaderResourceView *view;
    CHECK(ID3D11Device_CreateShaderResourceView(driver->device, (ID3D11Resource *)texture,
                                                shadow ? &depth : NULL, &view));
    ID3D11DeviceContext_VSSetShaderResources(driver->context, slot, 1, &view);
    ID3D11DeviceContext_PSSetShaderResources(driver->context, slot, 1, &view);
    bind_sampler(driver, slot, shadow);
    return true;
}

static void draw_with(Driver *driver, const char *vertex_path, const char *pixel_path)
{
    File vertex_code = file_read(vertex_path), pixel_code = file_read(pixel_path);
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    ID3D11InputLayout *layout;
    CHECK(ID3D11Device_CreateVertexShader(driver->device, vertex_code.bytes, vertex_code.size, NULL,
                                          &vertex));
    CHECK(ID3D11Device_CreatePixelShader(driver->device, pixel_code.bytes, pixel_code.size, NULL,
                                         &pixel));
    CHECK(ID3D11Device_CreateInputLayout(driver->device, driver->attributes,
                                         driver->attribute_count, vertex_code.bytes,
                                         vertex_code.size, &layout));
    ID3D11DeviceContext_VSSetShader(driver->context, vertex, NULL, 0);
    ID3D11DeviceContext_PSSetShader(driver->context, pixel, NULL, 0);
    ID3D11DeviceContext_IASetInputLayout(driver->context, layout);
    ID3D11DeviceContext_Draw(driver->context, 3, 0);
    ID3D11VertexShader_Release(vertex);
    ID3D11PixelShader_Release(pixel);
    ID3D11InputLayout_Release(layout);
    free(vertex_code.bytes);
    free(pixel_code.bytes);
}

static void save_target(Driver *driver, ID3D11Texture2D *target, FILE *out)
{
    D3D11_TEXTURE2D_DESC description;
    ID3D11Texture2D_GetDesc(target, &description);
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *copy;
    CHECK(ID3D11Device_CreateTexture2D(driver->device, &description, NULL,
                                       (ID3D11Texture2D **)&copy));
    ID3D11DeviceContext_CopyResource(driver->context, copy, (ID3D11Resource *)target);
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(ID3D11DeviceContext_Map(driver->context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    for (size_t y = 0; y < description.Height; y++)
        fwrite((const char *)mapped.pData + y * mapped.RowPitch, FLOAT4, description.Width, out);
    ID3D11DeviceContext_Unmap(driver->context, copy, 0);
    ID3D11Resource_Release(copy);
}

bool command_draw(Driver *driver, char **words)
{
    open_device(driver);
    D3D11_TEXTURE2D_DESC description = {.Width = number(words[2]),
                                        .Height = number(words[3]),
                                        .MipLevels = 1,
                                        .ArraySize = 1,
                                        .Format = DXGI_FORMAT_R32G32B32A32_FLOAT,
                                        .SampleDesc.Count = 1,
                                        .BindFlags = D3D11_BIND_RENDER_TARGET};
    UINT count = number(words[4]);
    ID3D11Texture2D *targets[D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT];
    ID3D11RenderTargetView *views[D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT];
    for (UINT i = 0; i < count; i++) {
        CHECK(ID3D11Device_CreateTexture2D(driver->device, &description, NULL, &targets[i]));
        CHECK(ID3D11Device_CreateRenderTargetView(driver->device, (ID3D11Resource *)targets[i],
                                                  NULL, &views[i]));
        ID3D11DeviceContext_ClearRenderTargetView(driver->context, views[i],
                                                  ((float[]){-1, -1, -1, -1}));
    }
    D3D11_VIEWPORT viewport = {0, 0, (float)description.Width, (float)description.Height, 0, 1};
    ID3D11DeviceContext_RSSetViewports(driver->context, 1, &viewport);
    ID3D11DeviceContext_OMSetRenderTargets(driver->context, count, views, NULL);
    draw_with(driver, words[0], words[1]);
    FILE *out = fopen(words[5], "wb");
    require(out, words[5]);
    for (UINT i = 0; i < count; i++) {
        save_target(driver, targets[i], out);
        ID3D11RenderTargetView_Release(views[i]);
        ID3D11Texture2D_Release(targets[i]);
    }
    return fclose(out) == 0;
}
