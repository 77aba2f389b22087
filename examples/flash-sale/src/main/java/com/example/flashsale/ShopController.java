package com.example.flashsale;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class ShopController {
  private final Sale sale;
  private final WaitingRoom waitingRoom;
  private final Checkout checkout;
  private final Orders orders;
  private final Inventory inventory;

  ShopController(
      Sale sale, WaitingRoom waitingRoom, Checkout checkout, Orders orders, Inventory inventory) {
    this.sale = sale;
    this.waitingRoom = waitingRoom;
    this.checkout = checkout;
    this.orders = orders;
    this.inventory = inventory;
  }

  record Cart(
      @NotEmpty @Size(max = 20) Map<String, @NotNull @Positive @Max(1_000) Integer> items,
      @PositiveOrZero @Nullable Long points) {}

  record Payment(@NotNull @Pattern(regexp = Door.ID) String card) {}

  @PostMapping("/waiting-room")
  Map<String, Integer> enter(@RequestAttribute String buyer) {
    return Map.of("place", waitingRoom.enter(buyer));
  }

  @PutMapping("/orders/{id}")
  Order place(
      @RequestAttribute String buyer,
      @PathVariable @Pattern(regexp = Door.ID) String id,
      @RequestBody @Valid Cart cart) {
    waitingRoom.requireAdmitted(buyer);
    long points = requireNonNullElse(cart.points(), 0L);
    long amount = priceOf(cart) - points;
    if (amount < 0) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "The points exceed the price.");
    }
    return checkout.place(
        new Order(
            orderId(buyer, id),
            buyer,
            cart.items(),
            points,
            amount,
            sale.takeStock(),
            Order.State.PLACED,
            null));
  }

  @PutMapping("/orders/{id}/payment")
  Order pay(
      @RequestAttribute String buyer,
      @PathVariable @Pattern(regexp = Door.ID) String id,
      @RequestBody @Valid Payment payment) {
    return checkout.pay(order(buyer, id), payment.card());
  }

  @GetMapping("/orders/{id}")
  Order order(@RequestAttribute String buyer, @PathVariable @Pattern(regexp = Door.ID) String id) {
    return orders
        .find(orderId(buyer, id))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No such order."));
  }

  @GetMapping("/stock")
  Map<String, BigDecimal> stock() {
    return inventory.levels().stream()
        .collect(toMap(level -> level.counter().key(), level -> level.balance().available()));
  }

  @GetMapping("/points")
  Map<String, Long> points(@RequestAttribute String buyer) {
    return Map.of("points", inventory.points(buyer));
  }

  /** Each buyer has their own ids, so nobody can reach another's order. */
  private static String orderId(String buyer, String id) {
    return buyer + "/" + id;
  }

  private long priceOf(Cart cart) {
    long price = 0;
    for (var line : cart.items().entrySet()) {
      Sale.Item item = sale.items().get(line.getKey());
      if (item == null) {
        throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "An item is not in this sale.");
      }
      price += item.price() * line.getValue();
    }
    return price;
  }
}
