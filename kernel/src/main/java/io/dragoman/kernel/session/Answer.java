package io.dragoman.kernel.session;

/** Something that the kernel tells a client. It is made on the kernel's thread and arrives on the client's. */
interface Answer {
    SessionProxy proxy();

    void arrive();

    /** An answer that is too rare to need a class. */
    record Notice(SessionProxy proxy, Runnable onArrival) implements Answer {
        @Override
        public void arrive() {
            onArrival.run();
        }
    }
}
