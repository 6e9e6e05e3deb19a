package io.dragoman.cluster.wire;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives a codec from a type's declaration, so that what travels is plain records. Nothing is ever built but what the
 * declarations name.
 *
 * <pre>
 * record                  its components in order; each that is no primitive after a byte that says whether it is null
 * enum, sealed interface  the tag of the constant's or the record's simple name; then that record
 * List, Set, Map          the size, and the elements
 * </pre>
 */
public final class Codecs {
    private static final int TAG_BITS = 21;
    private static final Map<Type, Codec<?>> KNOWN = new ConcurrentHashMap<>();

    static {
        add(
                Codec.<Long>of(
                        (out, value) -> out.bytes().putSigned(value),
                        in -> in.bytes().getSigned()),
                long.class,
                Long.class);
        add(
                Codec.<Integer>of(
                        (out, value) -> out.bytes().putSigned(value),
                        in -> Math.toIntExact(in.bytes().getSigned())),
                int.class,
                Integer.class);
        add(
                Codec.<Boolean>of(
                        (out, value) -> out.bytes().putBoolean(value),
                        in -> in.bytes().getBoolean()),
                boolean.class,
                Boolean.class);
        add(
                Codec.<String>of(
                        (out, value) -> out.bytes().putText(value),
                        in -> in.bytes().getText()),
                String.class);
        add(
                Codec.<Bytes>of(
                        (out, value) -> out.bytes().putBytes(value),
                        in -> in.bytes().getBytes()),
                Bytes.class);
        add(Codec.of(Encoder::putMessage, Decoder::getMessage), Message.class);
        ApiCodecs.forEach(Codecs::add);
    }

    private Codecs() {}

    /** Throws {@link IllegalArgumentException} for a type that cannot travel. */
    @SuppressWarnings("unchecked") // The caller passes it values of this type alone.
    public static Codec<Object> of(Type type) {
        Codec<?> codec = KNOWN.get(type);
        if (codec == null) {
            codec = derive(type);
            KNOWN.put(type, codec);
        }
        return (Codec<Object>) codec;
    }

    /** The number that stands for a name. Unlike a position, it stays the same when others are added. */
    public static int tag(String name) {
        return name.hashCode() & ((1 << TAG_BITS) - 1);
    }

    private static void add(Codec<?> codec, Type... types) {
        for (Type type : types) {
            KNOWN.put(type, codec);
        }
    }

    private static Codec<?> derive(Type type) {
        if (type instanceof ParameterizedType generic) {
            return container(generic);
        }
        if (type instanceof Class<?> plain && plain.isEnum()) {
            return constants(plain);
        }
        if (type instanceof Class<?> plain && plain.isRecord()) {
            return components(plain);
        }
        if (type instanceof Class<?> plain && plain.isSealed()) {
            return alternatives(plain);
        }
        throw new IllegalArgumentException(type + " cannot travel between nodes");
    }

    private static Codec<?> container(ParameterizedType type) {
        Codec<List<Object>> list = listOf(of(type.getActualTypeArguments()[0]));
        if (type.getRawType() == List.class) {
            return list;
        }
        if (type.getRawType() == Set.class) {
            return list.<Set<Object>>as(ArrayList::new, LinkedHashSet::new);
        }
        if (type.getRawType() == Optional.class) {
            return list.<Optional<Object>>as(
                    value -> value.stream().toList(), values -> values.stream().findFirst());
        }
        if (type.getRawType() == Map.class) {
            return mapOf(of(type.getActualTypeArguments()[0]), of(type.getActualTypeArguments()[1]));
        }
        throw new IllegalArgumentException(type + " cannot travel between nodes");
    }

    private static Codec<List<Object>> listOf(Codec<Object> element) {
        return Codec.of(
                (out, values) -> {
                    out.bytes().putNumber(values.size());
                    values.forEach(value -> element.write(out, value));
                },
                in -> {
                    List<Object> values = new ArrayList<>();
                    for (int left = in.bytes().getInt(); left > 0; left--) {
                        values.add(element.read(in));
                    }
                    return values;
                });
    }

    private static Codec<Map<Object, Object>> mapOf(Codec<Object> keys, Codec<Object> values) {
        return Codec.of(
                (out, map) -> {
                    out.bytes().putNumber(map.size());
                    map.forEach((key, value) -> {
                        keys.write(out, key);
                        values.write(out, value);
                    });
                },
                in -> {
                    Map<Object, Object> map = new LinkedHashMap<>();
                    for (int left = in.bytes().getInt(); left > 0; left--) {
                        map.put(keys.read(in), values.read(in));
                    }
                    return map;
                });
    }

    private static Codec<Object> constants(Class<?> type) {
        Map<Integer, Object> byTag = Stream.of(type.getEnumConstants())
                .collect(Collectors.toMap(constant -> tag(((Enum<?>) constant).name()), constant -> constant));
        return Codec.of(
                (out, value) -> out.bytes().putNumber(tag(((Enum<?>) value).name())), in -> tagged(byTag, in, type));
    }

    private static Codec<Object> alternatives(Class<?> type) {
        Map<Integer, Codec<Object>> byTag = Stream.of(type.getPermittedSubclasses())
                .collect(Collectors.toMap(kind -> tag(kind.getSimpleName()), Codecs::of));
        return Codec.of(
                (out, value) -> {
                    int tag = tag(value.getClass().getSimpleName());
                    out.bytes().putNumber(tag);
                    requireNonNull(byTag.get(tag)).write(out, value);
                },
                in -> tagged(byTag, in, type).read(in));
    }

    private static <T> T tagged(Map<Integer, T> byTag, Decoder in, Class<?> type) {
        T found = byTag.get(in.bytes().getInt());
        if (found == null) {
            throw new IllegalArgumentException("this version does not know that kind of " + type.getSimpleName());
        }
        return found;
    }

    private static Codec<Object> components(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Field[] fields = Stream.of(components).map(Field::of).toArray(Field[]::new);
        Constructor<?> constructor = reflecting(() -> type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new)));
        constructor.setAccessible(true);
        return Codec.of(
                (out, value) -> {
                    for (Field field : fields) {
                        field.write(out, value);
                    }
                },
                in -> {
                    @Nullable Object[] values = new Object[fields.length];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = fields[i].read(in);
                    }
                    return reflecting(() -> constructor.newInstance(values));
                });
    }

    private static <T> T reflecting(Reflection<T> step) {
        try {
            return step.run();
        } catch (ReflectiveOperationException problem) {
            throw new IllegalArgumentException(problem);
        }
    }

    private interface Reflection<T> {
        T run() throws ReflectiveOperationException;
    }

    private record Field(Method accessor, Codec<Object> codec, boolean primitive) {
        static Field of(RecordComponent component) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return new Field(
                    accessor,
                    Codecs.of(component.getGenericType()),
                    component.getType().isPrimitive());
        }

        void write(Encoder out, Object owner) {
            Object value = reflecting(() -> accessor.invoke(owner));
            if (!primitive) {
                out.bytes().putBoolean(value != null);
            }
            if (value != null) {
                codec.write(out, value);
            }
        }

        @Nullable
        Object read(Decoder in) {
            return primitive || in.bytes().getBoolean() ? codec.read(in) : null;
        }
    }
}
