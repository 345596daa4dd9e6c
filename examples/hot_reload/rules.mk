# The example and the library's test host include the headers as they are installed.
tidy/examples/hot_reload/% tidy/tests/api/host.c: private COMMON_FLAGS += -DEGL_NO_X11 -Iapi -Iruntime
