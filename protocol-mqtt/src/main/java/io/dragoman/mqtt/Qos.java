package io.dragoman.mqtt;

import io.dragoman.api.message.Assurance;

/** MQTT's numbers for the three assurances. */
final class Qos {
    private Qos() {}

    static Assurance assurance(int qos) {
        return switch (qos) {
            case 0 -> Assurance.AT_MOST_ONCE;
            case 1 -> Assurance.AT_LEAST_ONCE;
            default -> Assurance.EXACTLY_ONCE;
        };
    }

    static int of(Assurance assurance) {
        return switch (assurance) {
            case AT_MOST_ONCE -> 0;
            case AT_LEAST_ONCE -> 1;
            case EXACTLY_ONCE -> 2;
        };
    }
}
