/* Linked into a generator that was written for the rand() of Windows, which has 15 bits. */
int __real_rand(void);
int __wrap_rand(void) { return __real_rand() & 0x7fff; }
