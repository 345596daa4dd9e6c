/* SPIRV-Cross's back ends, for C. Its own C API cannot subclass them, and subclasses make them
 * nearly twice as fast: see foresight.h. After a NULL, print_shop_error says why. */
#ifndef MATGEN_COMPILER_PRINTER_PRINTER_H
#define MATGEN_COMPILER_PRINTER_PRINTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PrintShop PrintShop; /* owns all that is made with it, texts too */
typedef struct ParsedModule ParsedModule;
typedef struct Printer Printer;

typedef enum { PRINT_GLSL, PRINT_ESSL, PRINT_HLSL, PRINT_MSL } PrintLanguage;

typedef struct {
    PrintLanguage language;
    unsigned version;
    bool ios;
} PrintSettings;

PrintShop *print_shop_open(void);
void print_shop_close(PrintShop *shop);
const char *print_shop_error(const PrintShop *shop);

ParsedModule *printer_parse(PrintShop *shop, const uint32_t *words, size_t count);
/* With `last`, it uses the module up and so spares a copy. */
Printer *printer_create(PrintShop *shop, ParsedModule *module, bool last, PrintSettings settings);

const char *printer_name(const Printer *printer, uint32_t id);
void printer_set_name(Printer *printer, uint32_t id, const char *name);
void printer_decorate(Printer *printer, uint32_t id, uint32_t decoration, uint32_t value);
void printer_undecorate(Printer *printer, uint32_t id, uint32_t decoration);
void printer_set_semantic(Printer *printer, uint32_t location, const char *semantic); /* HLSL's */

const char *printer_print(PrintShop *shop, Printer *printer);

#ifdef __cplusplus
}
#endif

#endif
