package dev.headroom.internal.plan;

import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.util.List;
import java.util.Map;

/**
 * The planner's result for a batch: its decisions, and all that must be written.
 *
 * @param decisions one for each command, in order
 * @param requests the requests that are new or changed
 * @param accounts every counter of the footprint, in lock order
 * @param holdsToDelete rows that must all be there, or the plan is wrong
 * @param holdsToInsert the rows of new and changed holds, and closed rows
 * @param expired how many holds it expired
 * @param at the time by which it was decided
 * @param pending what the feed needs to know of it
 * @param sideRows those that it writes, and those that must be read before the plan is final
 * @param large the commands that want very many of those
 * @param laterWindows those that its shortfalls want
 */
public record Plan(
    List<Decision> decisions,
    Map<RequestId, Request> requests,
    List<Account> accounts,
    List<HoldRow> holdsToDelete,
    List<HoldRow> holdsToInsert,
    int expired,
    long at,
    Pending pending,
    SideRows sideRows,
    List<Command> large,
    LaterWindows laterWindows) {}
