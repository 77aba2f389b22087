package dev.headroom.bench.network;

import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The far network for Lettuce, which has no socket factory. Requests still share the wire. */
public final class FarRedis implements NettyCustomizer, AutoCloseable {
  /** Netty's own timer rounds up to a millisecond. */
  private final ScheduledExecutorService wire = Executors.newSingleThreadScheduledExecutor();

  private final ClientResources resources = ClientResources.builder().nettyCustomizer(this).build();

  public ClientResources resources() {
    return resources;
  }

  @Override
  public void afterChannelInitialized(Channel channel) {
    channel
        .pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object reply) {
                var unused =
                    wire.schedule(
                        () -> context.fireChannelRead(reply),
                        Network.FAR_NANOS,
                        TimeUnit.NANOSECONDS);
              }
            });
  }

  @Override
  public void close() {
    wire.shutdown();
    resources.shutdown().syncUninterruptibly();
  }
}
