/* Linked into each extension. PyTorch aborts if two libraries define one operator, so an older
   version's statics must go before the next is loaded, though its code stays. */
extern void* __dso_handle;
extern void __cxa_finalize(void*);

void workbook_unload(void) { __cxa_finalize(&__dso_handle); }
