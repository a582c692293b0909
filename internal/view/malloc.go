package view

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void keepFreedMemory(void) {
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
}
#else
static void keepFreedMemory(void) {}
#endif
*/
import "C"

// keepFreedMemory pools for the driver too. Mesa's software renderer frees its triangle lists after
// each frame, and glibc would return the pages to the kernel only to fault them in again.
func keepFreedMemory() { C.keepFreedMemory() }
