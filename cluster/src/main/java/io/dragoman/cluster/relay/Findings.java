package io.dragoman.cluster.relay;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.ConsumerOptions;
import java.util.List;

/** What a lookup found. */
public record Findings(List<Address> destinations, List<ConsumerOptions> durables, List<Bytes> branches) {}
