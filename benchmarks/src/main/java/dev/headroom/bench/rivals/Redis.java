package dev.headroom.bench.rivals;

import dev.headroom.bench.network.FarRedis;
import dev.headroom.bench.network.Network;
import dev.headroom.bench.servers.Site;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The rivals on Redis. Each shares one Lettuce connection, which pipelines its callers. */
public final class Redis {
  /** A Lua script that checks the id and the limit, with {@code appendfsync always}, pipelined. */
  public static final Rival SCRIPT =
      Rival.besideMySql(
          "redis-script", (site, shelf) -> new Script(connect(site, site.durableRedis()), shelf));

  /** GET, compare, INCR, on a Redis that writes nothing to disk. */
  public static final Rival LOOSE =
      Rival.besideMySql(
          "redis-loose",
          (site, shelf) -> new Loose(connect(site, site.volatileRedis()).sync(), shelf));

  /**
   * A fail-fast lock (SET NX PX, on a Redis that writes nothing to disk) around SELECT, UPDATE,
   * ledger insert and commit.
   */
  public static final Rival LOCK =
      Rival.besideMySql(
          "redis-lock",
          (site, shelf) ->
              new Lock(
                  connect(site, site.volatileRedis()).sync(),
                  new RowLocks(site.sandbox(), shelf, "")));

  private Redis() {}

  private static StatefulRedisConnection<String, String> connect(Site site, String url) {
    RedisClient client =
        site.setting().network() == Network.FAR
            ? RedisClient.create(site.own(new FarRedis()).resources(), url)
            : RedisClient.create(url);
    return site.own(site.own(client).connect());
  }

  private static long sum(RedisCommands<String, String> redis, String hash) {
    return redis.hvals(hash).stream().mapToLong(Long::parseLong).sum();
  }

  private static final class Script implements Counters {
    private static final String SOURCE =
        """
        local verdict = redis.call('HGET', KEYS[2], ARGV[1])
        if verdict then return tonumber(verdict) end
        verdict = 0
        if tonumber(redis.call('HGET', KEYS[1], ARGV[2]) or 0) < tonumber(ARGV[3]) then
          redis.call('HINCRBY', KEYS[1], ARGV[2], 1)
          verdict = 1
        end
        redis.call('HSET', KEYS[2], ARGV[1], verdict)
        return verdict
        """;

    private final StatefulRedisConnection<String, String> redis;
    private final String[] keys = {"used:" + UUID.randomUUID(), "ids:" + UUID.randomUUID()};
    private final String digest;
    private final String limit;

    Script(StatefulRedisConnection<String, String> redis, Shelf shelf) {
      this.redis = redis;
      this.digest = redis.sync().scriptLoad(SOURCE);
      this.limit = Long.toString(shelf.units());
    }

    @Override
    public Answer deduct(String id, int[] items) throws Exception {
      return deductAsync(id, items).get(1, TimeUnit.MINUTES);
    }

    @Override
    public CompletableFuture<Answer> deductAsync(String id, int[] items) {
      return redis
          .async()
          .<Boolean>evalsha(
              digest, ScriptOutputType.BOOLEAN, keys, id, Integer.toString(items[0]), limit)
          .toCompletableFuture()
          .thenApply(Answer::of);
    }

    @Override
    public Totals totals() {
      return new Totals(sum(redis.sync(), keys[0]), OptionalLong.of(redis.sync().hlen(keys[1])), 0);
    }
  }

  private static final class Loose implements Counters {
    private final RedisCommands<String, String> redis;
    private final String hash = "used:" + UUID.randomUUID();
    private final long limit;

    Loose(RedisCommands<String, String> redis, Shelf shelf) {
      this.redis = redis;
      this.limit = shelf.units();
    }

    @Override
    public Answer deduct(String id, int[] items) {
      String item = Integer.toString(items[0]);
      String used = redis.hget(hash, item);
      if (used != null && Long.parseLong(used) >= limit) {
        return Answer.REJECTED;
      }
      redis.hincrby(hash, item, 1);
      return Answer.APPLIED;
    }

    @Override
    public Totals totals() {
      return new Totals(sum(redis, hash), OptionalLong.empty(), 0);
    }
  }

  private record Lock(RedisCommands<String, String> redis, SqlCounters guarded)
      implements Counters {
    private static final String UNLOCK =
        "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";

    @Override
    public Answer deduct(String id, int[] items) throws SQLException {
      String[] key = {"lock:" + items[0]};
      if (redis.set(key[0], id, SetArgs.Builder.nx().px(10_000)) == null) {
        return Answer.REFUSED;
      }
      try {
        return guarded.deduct(id, items);
      } finally {
        redis.eval(UNLOCK, ScriptOutputType.INTEGER, key, id);
      }
    }

    @Override
    public Totals totals() throws SQLException {
      return guarded.totals();
    }
  }
}
