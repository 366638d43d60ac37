/* What Blender 5 needs and box64 lacks. get_bpy.py builds this, and box64 loads it ahead of all else. */

#define _LARGEFILE64_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* OpenEXR uses it. */
void call_once(pthread_once_t *flag, void (*function)(void)) { pthread_once(flag, function); }

/* SYCL learns its folder by finding its own code in the memory map, and aborts on box64's. This one always has it. */
FILE *fopen(const char *path, const char *mode) {
    if (strcmp(path, "/proc/self/maps") != 0) return fopen64(path, mode);
    FILE *map = tmpfile();
    fputs("0-7fffffffffffffff r-xp 00000000 00:00 0 " BPY_LIBRARIES "/libsycl.so\n", map);
    rewind(map);
    return map;
}
