package io.dragoman.interop.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A module of the checkout, as its pom describes it. */
public final class Artifact {
    private final Path folder;
    private final Document pom;

    private Artifact(Path folder) {
        this.folder = folder;
        try {
            pom = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(folder.resolve("pom.xml").toFile());
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new AssertionError("cannot read the pom in " + folder, e);
        }
    }

    /** The module in this folder, or the parent for an empty name. */
    public static Artifact in(String module) {
        return new Artifact(Checkout.file(module));
    }

    /** The parent, and each module that {@code mvn install} installs. */
    public static List<Artifact> published() {
        List<Artifact> all = new ArrayList<>(List.of(in("")));
        in("").values("modules/module").forEach(module -> all.add(in(module)));
        all.removeIf(
                artifact -> artifact.values("properties/maven.install.skip").contains("true"));
        return all;
    }

    public String id() {
        return values("artifactId").get(0);
    }

    public String version() {
        return values("version").isEmpty()
                ? values("parent/version").get(0)
                : values("version").get(0);
    }

    public boolean isJar() {
        return !values("packaging").contains("pom");
    }

    /** Where the build puts its main jar. */
    public Path jar() {
        String name = values("build/finalName").stream().findFirst().orElse(id() + "-" + version());
        return folder.resolve("target/" + name + ".jar");
    }

    /** The texts at a path of the pom, such as {@code modules/module}. */
    public List<String> values(String path) {
        try {
            NodeList found = (NodeList) XPathFactory.newDefaultInstance()
                    .newXPath()
                    .evaluate(path, pom.getDocumentElement(), XPathConstants.NODESET);
            return IntStream.range(0, found.getLength())
                    .mapToObj(index -> found.item(index).getTextContent())
                    .toList();
        } catch (XPathExpressionException e) {
            throw new IllegalArgumentException(path, e);
        }
    }

    /** Does what {@code mvn install} does with its pom and, if a build has got that far, its main jar. */
    void installInto(Path repository) throws IOException {
        Path place = Files.createDirectories(repository.resolve("io/dragoman/" + id() + "/" + version()));
        Files.copy(folder.resolve("pom.xml"), place.resolve(id() + "-" + version() + ".pom"));
        if (Files.exists(jar())) {
            Files.copy(jar(), place.resolve(id() + "-" + version() + ".jar"));
        }
    }
}
