package io.dragoman.transform.json;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that a route asks for, as a tree of the keys that lead to them. Nothing changes it once it is made. */
final class FieldTree {
    private static final String AS = " as ";

    private final Map<String, FieldTree> children = new HashMap<>();
    private @Nullable String property;

    private FieldTree() {}

    /** Each field is written as keys joined by dots, and then perhaps {@code as} and the name of its property. */
    static FieldTree of(List<String> fields) throws BadField {
        FieldTree root = new FieldTree();
        Set<String> names = new HashSet<>();
        for (String field : fields) {
            int as = field.lastIndexOf(AS);
            String path = (as < 0 ? field : field.substring(0, as)).strip();
            String name = as < 0
                    ? path.replace('.', '_')
                    : field.substring(as + AS.length()).strip();
            FieldTree node = root;
            for (String key : path.split("\\.", -1)) {
                if (key.isEmpty()) {
                    throw new BadField(
                            "\"" + field + "\" is not a field such as \"temp\" or \"battery.level as power\"");
                }
                node = node.children.computeIfAbsent(key, unused -> new FieldTree());
            }
            if (!Fields.isFreeName(name)) {
                throw new BadField("\"" + name + "\" cannot name its property: names that start with dragoman_ or JMS"
                        + " are reserved. Write \"" + path + " as NAME\"");
            }
            if (node.property != null || !names.add(name)) {
                throw new BadField("\"" + field + "\" repeats a field, or the name of a property");
            }
            node.property = name;
        }
        return root;
    }

    boolean isLeaf() {
        return children.isEmpty();
    }

    @Nullable
    FieldTree child(String key) {
        return children.get(key);
    }

    /** The name of the property that the value here becomes, if it is wanted. */
    @Nullable
    String property() {
        return property;
    }

    /** A mistake in the list of fields. */
    static final class BadField extends Exception {
        private static final long serialVersionUID = 1;

        BadField(String cause) {
            super(cause);
        }
    }
}
