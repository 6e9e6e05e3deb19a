package io.dragoman.server.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Finds the classes and parts of the API that a plugin's code uses and that are not there. The JVM would find them only
 * when a client comes, by which time the old version has gone. Libraries are not looked into: they name much that they
 * can do without. One instance checks one jar.
 */
final class ClassCheck {
    private static final String API = "io/dragoman/api/";

    private final JarFile jar;
    private final ClassLoader loader;
    private final List<String> ownPackages = new ArrayList<>();
    private final Set<String> met = new LinkedHashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();
    private final Map<String, Set<String>> apiMembers = new HashMap<>();

    /** Borrows the jar. */
    ClassCheck(JarFile jar, ClassLoader loader, Collection<String> extensionClasses) {
        this.jar = jar;
        this.loader = loader;
        for (String extension : extensionClasses) {
            String name = extension.replace('.', '/');
            ownPackages.add(name.substring(0, name.lastIndexOf('/') + 1));
            met.add(name);
            unread.add(name);
        }
    }

    /** Checks the extensions' own classes, which is quick. */
    void checkExtensions() throws IOException, ClassNotFoundException, Unusable {
        for (String name : List.copyOf(unread)) {
            check(name);
        }
    }

    /**
     * Also checks all that they lead to in their packages, and loads it. Otherwise the plugin's first client would have
     * that done on a network thread, and pause every other.
     */
    void checkAndLoadAll() throws IOException, ClassNotFoundException, Unusable {
        while (!unread.isEmpty()) {
            check(unread.remove());
        }
        for (String name : met) {
            try {
                Class.forName(name.replace('/', '.'), isOwn(name), loader);
            } catch (LinkageError broken) {
                if (isOwn(name)) {
                    throw broken;
                }
            }
        }
    }

    private void check(String className) throws IOException, ClassNotFoundException, Unusable {
        JarEntry file = jar.getJarEntry(className + ".class");
        if (file == null) {
            return;
        }
        ConstantPool uses;
        try (InputStream bytes = jar.getInputStream(file)) {
            uses = ConstantPool.of(bytes.readAllBytes());
        }
        for (String used : uses.classes()) {
            if (used.startsWith("java/") || !met.add(used)) {
                continue;
            }
            if (jar.getJarEntry(used + ".class") == null) {
                load(used);
            } else if (isOwn(used)) {
                unread.add(used);
            }
        }
        for (ConstantPool.Member member : uses.members()) {
            if (member.owner().startsWith(API) && !membersOf(member.owner()).contains(signatureOf(member))) {
                throw new Unusable("it uses " + load(member.owner()).getSimpleName() + "." + member.name()
                        + ", which this Dragoman lacks. It was built for another version");
            }
        }
    }

    private boolean isOwn(String className) {
        return ownPackages.stream()
                .anyMatch(own -> own.isEmpty() ? !className.contains("/") : className.startsWith(own));
    }

    private Class<?> load(String className) throws ClassNotFoundException {
        return loader.loadClass(className.replace('/', '.'));
    }

    private static String signatureOf(ConstantPool.Member member) {
        return member.descriptor().startsWith("(") ? member.name() + member.descriptor() : member.name();
    }

    private Set<String> membersOf(String owner) throws ClassNotFoundException {
        Set<String> members = apiMembers.get(owner);
        if (members == null) {
            members = new HashSet<>();
            Class<?> type = load(owner);
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                members.add("<init>" + descriptorOf(void.class, constructor.getParameterTypes()));
            }
            addInherited(Object.class, members);
            addInherited(type, members);
            apiMembers.put(owner, members);
        }
        return members;
    }

    private static void addInherited(Class<?> type, Set<String> members) {
        for (Method method : type.getDeclaredMethods()) {
            members.add(method.getName() + descriptorOf(method.getReturnType(), method.getParameterTypes()));
        }
        for (Field field : type.getDeclaredFields()) {
            members.add(field.getName());
        }
        for (Class<?> implemented : type.getInterfaces()) {
            addInherited(implemented, members);
        }
        if (type.getSuperclass() != null) {
            addInherited(type.getSuperclass(), members);
        }
    }

    private static String descriptorOf(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).toMethodDescriptorString();
    }
}
