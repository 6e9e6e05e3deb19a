package io.dragoman.fuzz;

import java.util.List;

/** One parser, with what a fuzzer needs to get deep into it. Whatever {@link #accepts} throws is a finding. */
public interface Target {
    /** Parses the input, and says whether it was taken or was refused in the way that the parser promises. */
    boolean accepts(byte[] input) throws Exception;

    /** Inputs that it takes. */
    List<byte[]> seeds() throws Exception;

    /** Byte strings that mean something to it, with one character for each byte. */
    List<String> words();
}
