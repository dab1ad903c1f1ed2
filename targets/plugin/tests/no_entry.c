/* A shared library that is no plug-in. */
int something_else(void) { return 0; }
