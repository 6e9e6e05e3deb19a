package io.dragoman.kernel.journal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** The store cannot be used. The message is one line for the operator: the place, the cause and the mend. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String attempt, IOException cause) {
        super(attempt + ": " + describe(cause), cause);
    }

    /**
     * What to throw if reading a store has failed in a way that no checksum foretold. The decoders trust what has its
     * checksum, so only an edited file or a faulty writer gets this far.
     */
    public static StoreException senseless(Volumes volumes, RuntimeException problem) {
        if (problem instanceof StoreException known) {
            return known;
        }
        StoreException refusal = new StoreException(volumes.main().describe("")
                + " holds a record that makes no sense, though its checksum is right (" + problem
                + "). Restore a backup");
        refusal.initCause(problem);
        return refusal;
    }

    // These three carry a bare path as their message.
    private static String describe(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied for " + cause.getMessage();
        }
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder: " + cause.getMessage();
        }
        if (cause instanceof FileAlreadyExistsException) {
            return "a file is in the way at " + cause.getMessage();
        }
        return cause.getMessage() == null ? cause.toString() : cause.getMessage();
    }
}
