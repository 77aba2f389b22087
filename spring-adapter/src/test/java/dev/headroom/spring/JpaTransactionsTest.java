package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

class JpaTransactionsTest extends TransactionsContract {
  @Override
  App app() {
    return App.onNewDatabase().withJpa();
  }

  @Test
  void runsUnderTheJpaManager() {
    assertThat(shop.manager).isInstanceOf(JpaTransactionManager.class);
  }

  @Test
  void pendingChangesAreFlushedBeforeAWriteAndNotBeforeARead() {
    List<Long> availableAtInsert = new ArrayList<>();
    Runnable look =
        () -> availableAtInsert.add(shop.headroom.balance(item).available().longValue());
    shop.inTransaction(
        tx -> {
          persist(new Note(id(), look));
          assertThat(shop.headroom.check(item.line(1))).isEmpty();
          assertThat(availableAtInsert).isEmpty();
          shop.takeOne(item);
          assertThat(availableAtInsert).containsExactly(5L);
        });
  }

  @Test
  void aFailedFlushTakesNothing() {
    String taken = id();
    shop.inTransaction(tx -> shop.addNote(taken));
    shop.inRolledBackTransaction(
        () -> {
          persist(new Note(taken, () -> {}));
          assertThatThrownBy(() -> shop.takeOne(item))
              .isInstanceOf(DataIntegrityViolationException.class);
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("5");
        });
  }

  @Test
  void anEntityCallbackMayWriteDuringHeadroomsFlush() {
    shop.inTransaction(
        tx -> {
          persist(new Note(id(), () -> shop.takeOne(item)));
          shop.takeOne(item);
        });
    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void anEntityCallbackDuringTheCommitIsRefused() {
    Note note = new Note(id(), () -> shop.takeOne(item));
    assertThatThrownBy(() -> shop.inTransaction(tx -> persist(note)))
        .hasStackTraceContaining("already committing");
    assertThat(shop.committed(item)).isEqualTo(5);
    assertThat(shop.hasNote(note.id)).isFalse();
  }

  private void persist(Note note) {
    SharedEntityManagerCreator.createSharedEntityManager(
            shop.context.getBean(EntityManagerFactory.class))
        .persist(note);
  }
}
