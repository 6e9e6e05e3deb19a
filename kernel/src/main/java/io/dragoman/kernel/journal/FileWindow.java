package io.dragoman.kernel.journal;

import io.dragoman.api.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a file through a buffer, which grows while the reads follow one another. It borrows the file. */
final class FileWindow {
    private static final int SMALL_BYTES = 16 << 10;
    private static final int LARGE_BYTES = 1 << 20;

    private final Store.Reader file;
    private final long size;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowOffset;

    FileWindow(Store.Reader file) throws IOException {
        this.file = file;
        size = file.size();
    }

    /** As it was when the window was made. */
    long size() {
        return size;
    }

    /** These bytes, with zeros for those past the end. */
    byte[] copy(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (length > SMALL_BYTES) {
            file.read(ByteBuffer.wrap(bytes), offset);
        } else {
            ByteBuffer view = view(offset, length);
            view.get(bytes, 0, view.remaining());
        }
        return bytes;
    }

    /** A few bytes, or as many as the file has; borrowed until the next read. */
    ByteBuffer view(long offset, int length) throws IOException {
        int start = slideTo(offset, length);
        return window.slice(start, Math.min(length, window.limit() - start));
    }

    /** The number at this offset, or 0 past the end. */
    long longAt(long offset) throws IOException {
        int start = slideTo(offset, Long.BYTES);
        return window.limit() - start < Long.BYTES ? 0 : window.getLong(start);
    }

    /** The frame at this offset, or null if the size that it claims would not end by this limit. */
    byte @Nullable [] frameAt(long offset, long limit) throws IOException {
        int frameBytes = (int) (longAt(offset) >> Integer.SIZE);
        return frameBytes < Frames.HEADER_BYTES || frameBytes > limit - offset ? null : copy(offset, frameBytes);
    }

    /** Brings these bytes into the window, and returns where they start in it. */
    private int slideTo(long offset, int length) throws IOException {
        long end = windowOffset + window.limit();
        if (offset < windowOffset || offset + length > end) {
            boolean follows = offset >= windowOffset && offset <= end + SMALL_BYTES / 4;
            int wanted = Math.max(SMALL_BYTES, follows ? Math.min(2 * window.limit(), LARGE_BYTES) : 0);
            window = wanted > window.capacity()
                    ? ByteBuffer.allocate(wanted)
                    : window.clear().limit(wanted);
            windowOffset = offset;
            file.read(window, offset);
            window.flip();
        }
        return (int) (offset - windowOffset);
    }
}
