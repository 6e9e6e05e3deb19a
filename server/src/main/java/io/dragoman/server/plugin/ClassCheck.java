package io.dragoman.server.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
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
            if (member.owner().startsWith(API) && !has(load(member.owner()), member)) {
                throw new Unusable("it uses " + load(member.owner()).getSimpleName() + "." + member.name()
                        + ", which this Dragoman lacks. It was built for another version");
            }
        }
    }

    private boolean isOwn(String className) {
        for (String own : ownPackages) {
            if (own.isEmpty() ? !className.contains("/") : className.startsWith(own)) {
                return true;
            }
        }
        return false;
    }

    private Class<?> load(String className) throws ClassNotFoundException {
        return loader.loadClass(className.replace('/', '.'));
    }

    // Plain loops that look at names first, because this is on the way to the broker's start.
    private static boolean has(Class<?> type, ConstantPool.Member member) {
        if (!member.descriptor().startsWith("(")) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(member.name())) {
                    return true;
                }
            }
        } else if (member.name().equals("<init>")) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (fits(constructor, void.class, member)) {
                    return true;
                }
            }
            return false;
        } else {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(member.name()) && fits(method, method.getReturnType(), member)) {
                    return true;
                }
            }
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (has(implemented, member)) {
                return true;
            }
        }
        Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
        return parent != null && has(parent, member);
    }

    private static boolean fits(Executable found, Class<?> result, ConstantPool.Member member) {
        return MethodType.methodType(result, found.getParameterTypes())
                .toMethodDescriptorString()
                .equals(member.descriptor());
    }
}
