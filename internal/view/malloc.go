package view

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void keepFreedMemory(void) {
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
}
static void shareArenas(void) { mallopt(M_ARENA_MAX, 1); }
#else
static void keepFreedMemory(void) {}
static void shareArenas(void) {}
#endif
*/
import "C"

// keepFreedMemory pools for the driver too. Mesa's software renderer frees its triangle lists after
// each frame, and glibc would return the pages to the kernel only to fault them in again.
func keepFreedMemory() { C.keepFreedMemory() }

// ShareMallocArenas is for a process that is short of address space, of which glibc would reserve
// 64 MB more for each new thread.
func ShareMallocArenas() { C.shareArenas() }
