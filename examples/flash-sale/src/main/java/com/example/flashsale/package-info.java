@NullMarked
package com.example.flashsale;

import org.jspecify.annotations.NullMarked;
