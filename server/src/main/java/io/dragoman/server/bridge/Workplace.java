package io.dragoman.server.bridge;

import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.kernel.link.Shuttle;
import io.dragoman.server.config.Limits;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/**
 * What all bridges share. Confined to its loop.
 *
 * @param resolver looks up host names, which blocks
 * @param dialers those that are installed now, by name
 */
record Workplace(
        EventLoop loop, Shuttle shuttle, Limits limits, ExecutorService resolver, Map<String, Dialer> dialers) {}
