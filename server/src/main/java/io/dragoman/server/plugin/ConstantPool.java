package io.dragoman.server.plugin;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one class file refers to (The Java Virtual Machine Specification, 4.4). Names have slashes, as in the file.
 *
 * @param classes without arrays
 */
record ConstantPool(List<String> classes, List<Member> members) {
    private static final int BYTES_BEFORE_POOL = 8;
    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;

    /** A field, method or constructor. */
    record Member(String owner, String name, String descriptor) {}

    static ConstantPool of(byte[] classFile) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipNBytes(BYTES_BEFORE_POOL);
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        int[] first = new int[count];
        int[] second = new int[count];
        String[] texts = new String[count];
        int index = 1;
        while (index < count) {
            int tag = in.readUnsignedByte();
            tags[index] = tag;
            switch (tag) {
                case TEXT -> texts[index] = in.readUTF();
                case CLASS -> first[index] = in.readUnsignedShort();
                case FIELD, METHOD, INTERFACE_METHOD, NAME_AND_TYPE -> {
                    first[index] = in.readUnsignedShort();
                    second[index] = in.readUnsignedShort();
                }
                default -> in.skipNBytes(sizeOf(tag));
            }
            index += tag == 5 || tag == 6 ? 2 : 1; // A long or a double takes two places.
        }
        ConstantPool pool = new ConstantPool(new ArrayList<>(), new ArrayList<>());
        for (int i = 1; i < count; i++) {
            if (tags[i] == CLASS && !texts[first[i]].startsWith("[")) {
                pool.classes.add(texts[first[i]]);
            } else if (tags[i] >= FIELD && tags[i] <= INTERFACE_METHOD) {
                pool.members.add(new Member(texts[first[first[i]]], texts[first[second[i]]], texts[second[second[i]]]));
            }
        }
        return pool;
    }

    private static int sizeOf(int tag) throws IOException {
        return switch (tag) {
            case 8, 16, 19, 20 -> 2;
            case 15 -> 3;
            case 3, 4, 17, 18 -> 4;
            case 5, 6 -> 8;
            default -> throw new IOException("one of its class files is damaged");
        };
    }
}
