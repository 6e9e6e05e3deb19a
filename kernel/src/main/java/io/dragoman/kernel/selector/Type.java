package io.dragoman.kernel.selector;

/** What is known of an expression's value before there is a message. */
enum Type {
    CONDITION("a condition"),
    NUMBER("a number"),
    STRING("a string"),
    ANY("a property");

    private final String description;

    Type(String description) {
        this.description = description;
    }

    String description() {
        return description;
    }
}
