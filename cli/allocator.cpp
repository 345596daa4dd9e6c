/* The program's operator new. SPIRV-Cross and SPIRV-Tools make millions of small objects that die
 * young. A general allocator scatters those among older ones, and a sixth of a build went in cache
 * misses. This one lays them side by side in a page, and takes the page back when all have died.
 *
 * It serves the first thread only, and malloc does the rest. Only ELF lets a program's operator new
 * serve its shared libraries too. */
#ifdef __ELF__

#include <cstdint>
#include <cstdlib>
#include <new>

namespace
{

constexpr size_t PAGE_SIZE = 16 << 10, PAGE_COUNT = 256, LARGEST = 1024,
                 ALIGNMENT = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

struct Pool {
    alignas(ALIGNMENT) char pages[PAGE_COUNT][PAGE_SIZE];
    uint32_t users[PAGE_COUNT]; /* a page's objects, and one more while it is being filled */
    uint32_t spare[PAGE_COUNT];
    size_t spare_count, used_count;
    char *cursor, *end;
} pool;

thread_local bool owns_pool;
const bool CLAIMED = owns_pool = true;

size_t page_of(const void *memory)
{
    return (reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(pool.pages)) /
           PAGE_SIZE;
}

void leave(size_t page)
{
    if (!--pool.users[page])
        pool.spare[pool.spare_count++] = uint32_t(page);
}

bool turn_page()
{
    if (!pool.spare_count && pool.used_count == PAGE_COUNT)
        return false;
    if (pool.end)
        leave(page_of(pool.end - 1));
    size_t page = pool.spare_count ? pool.spare[--pool.spare_count] : pool.used_count++;
    pool.users[page] = 1;
    pool.cursor = pool.pages[page];
    pool.end = pool.cursor + PAGE_SIZE;
    return true;
}

} // namespace

void *operator new(size_t size)
{
    size_t padded = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    if (size - 1 < LARGEST && owns_pool &&
        (size_t(pool.end - pool.cursor) >= padded || turn_page())) {
        char *memory = pool.cursor;
        pool.cursor += padded;
        pool.users[page_of(memory)]++;
        return memory;
    }
    void *memory = std::malloc(size ? size : 1);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

/* An object that another thread deletes keeps its page for good. */
void operator delete(void *memory) noexcept
{
    size_t page = page_of(memory);
    if (page >= PAGE_COUNT)
        std::free(memory);
    else if (owns_pool)
        leave(page);
}

void operator delete(void *memory, size_t) noexcept
{
    operator delete(memory);
}

void *operator new[](size_t size)
{
    return operator new(size);
}

void operator delete[](void *memory) noexcept
{
    operator delete(memory);
}

void operator delete[](void *memory, size_t) noexcept
{
    operator delete(memory);
}

#endif
