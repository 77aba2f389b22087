package com.example.flashsale;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.flashsale.Sale.TakeStock;
import dev.headroom.testservers.TestServer;
import org.junit.jupiter.api.Test;

class PlayTest {
  @Test
  void takingStockEarlierTradesReversalsForUnsoldStock() {
    String url = TestServer.primary().newDatabase();

    Play.Result atApproval = Play.play(url, TakeStock.AT_APPROVAL);
    Play.Result checkFirst = Play.play(url, TakeStock.CHECK_FIRST);
    Play.Result atPayment = Play.play(url, TakeStock.RESERVE_AT_PAYMENT);
    Play.Result atOrder = Play.play(url, TakeStock.RESERVE_AT_ORDER);

    assertThat(atApproval).isEqualTo(new Play.Result(100, 125, 0));
    assertThat(checkFirst.sold()).isEqualTo(100);
    assertThat(checkFirst.reversals()).isBetween(1L, 50L);
    assertThat(atPayment.reversals()).isZero();
    assertThat(atOrder.reversals()).isZero();
    assertThat(atPayment.unsold()).isPositive().isLessThan(atOrder.unsold());
  }
}
