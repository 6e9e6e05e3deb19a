package io.dragoman.cluster.raft;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.protocol.RaftGroupId;

/** What a leader has got across to each follower, which Ratis does not tell. Any thread may use it. */
final class Transfers {
    private static final long STALE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Map<Follower, Long> matchIndexes = new ConcurrentHashMap<>();
    private final Map<Follower, Sending> snapshots = new ConcurrentHashMap<>();

    private record Follower(RaftGroupId group, String peer) {
        static Follower of(RaftRpcRequestProto request) {
            return new Follower(
                    RaftGroupId.valueOf(request.getRaftGroupId().getId()),
                    request.getReplyId().toStringUtf8());
        }
    }

    private record Sending(long sentBytes, long totalBytes, long atNanos) {
        boolean isRecent() {
            return System.nanoTime() - atNanos < STALE_NANOS;
        }
    }

    void appended(AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS) {
            long before = request.hasPreviousLog() ? request.getPreviousLog().getIndex() : -1;
            matchIndexes.put(Follower.of(request.getServerRequest()), before + request.getEntriesCount());
        }
    }

    void sending(InstallSnapshotRequestProto request) {
        InstallSnapshotRequestProto.SnapshotChunkProto chunk = request.getSnapshotChunk();
        long bytes = chunk.getFileChunksList().stream()
                .mapToLong(part -> part.getData().size())
                .sum();
        snapshots.compute(
                Follower.of(request.getServerRequest()),
                (follower, before) -> new Sending(
                        bytes + (before == null || chunk.getRequestIndex() == 0 ? 0 : before.sentBytes),
                        chunk.getTotalSize(),
                        System.nanoTime()));
    }

    /** The last entry that the follower was seen to have; -1 if none. */
    long matchIndex(RaftGroupId group, String peer) {
        return matchIndexes.getOrDefault(new Follower(group, peer), -1L);
    }

    /** How far its snapshot has come; -1 if none is on its way. */
    int percent(RaftGroupId group, String peer) {
        Sending sending = snapshots.get(new Follower(group, peer));
        return sending == null || !sending.isRecent() || sending.sentBytes >= sending.totalBytes
                ? -1
                : (int) (100 * sending.sentBytes / sending.totalBytes);
    }

    boolean isSending(RaftGroupId group) {
        return snapshots.entrySet().stream()
                .anyMatch(each ->
                        each.getKey().group.equals(group) && each.getValue().isRecent());
    }

    /** What was seen under this node's lead says nothing of a later one. */
    void forget(RaftGroupId group) {
        matchIndexes.keySet().removeIf(follower -> follower.group.equals(group));
        snapshots.keySet().removeIf(follower -> follower.group.equals(group));
    }
}
