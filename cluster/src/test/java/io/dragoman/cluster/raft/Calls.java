package io.dragoman.cluster.raft;

import io.dragoman.api.message.Bytes;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;

/** Speaks to one member of group 0 as the others would, at moments that a test chooses. */
record Calls(Member member) {
    AppendEntriesRequestProto.Builder from(String leader, long term) {
        return AppendEntriesRequestProto.newBuilder()
                .setServerRequest(header(leader, member.name))
                .setLeaderTerm(term)
                .setLeaderCommit(-1);
    }

    static LogEntryProto.Builder entry(long term, long index) {
        return LogEntryProto.newBuilder()
                .setTerm(term)
                .setIndex(index)
                .setStateMachineLogEntry(StateMachineLogEntryProto.newBuilder()
                        .setClientId(ClientId.randomId().toByteString())
                        .setLogData(new Change.Nudge().encode()));
    }

    CompletableFuture<AppendResult> send(AppendEntriesRequestProto.Builder request) {
        return call(RaftTransport.Kind.APPEND, request.build(), AppendEntriesReplyProto.parser())
                .thenApply(AppendEntriesReplyProto::getResult);
    }

    /** The candidate's log is ahead of the member's. */
    CompletableFuture<Boolean> askForVote(String candidate, long term) {
        var request = RequestVoteRequestProto.newBuilder()
                .setServerRequest(header(candidate, member.name))
                .setCandidateTerm(term)
                .setCandidateLastEntry(
                        TermIndexProto.newBuilder().setTerm(term - 1).setIndex(1000));
        return call(RaftTransport.Kind.VOTE, request.build(), RequestVoteReplyProto.parser())
                .thenApply(reply -> reply.getServerReply().getSuccess());
    }

    static RaftRpcRequestProto.Builder header(String caller, String callee) {
        return RaftRpcRequestProto.newBuilder()
                .setRequestorId(ByteString.copyFromUtf8(Member.peer(caller)))
                .setReplyId(ByteString.copyFromUtf8(Member.peer(callee)))
                .setRaftGroupId(
                        RaftGroupIdProto.newBuilder().setId(Consensus.idOf(0).toByteString()));
    }

    private <T> CompletableFuture<T> call(RaftTransport.Kind kind, MessageLite request, Parser<T> replies) {
        var call = new RaftTransport.RaftCall(Member.peer(member.name), 0, kind, Bytes.wrap(request.toByteArray()));
        return member.switchboard.ask(member.name, call).thenCompose(reply -> {
            try {
                return CompletableFuture.completedFuture(replies.parseFrom(reply.array()));
            } catch (IOException unreadable) {
                return CompletableFuture.failedFuture(unreadable);
            }
        });
    }
}
