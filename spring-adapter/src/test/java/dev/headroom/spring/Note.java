package dev.headroom.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;

@Entity
class Note {
  @Id String id;
  String text = "";
  @Transient Runnable whenInserted = () -> {};

  Note() {}

  Note(String id) {
    this.id = id;
  }

  Note(String id, Runnable whenInserted) {
    this.id = id;
    this.whenInserted = whenInserted;
  }

  @PostPersist
  void inserted() {
    whenInserted.run();
  }
}
